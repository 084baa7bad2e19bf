add_executable(xteam-fuzz-generate Directives.cpp Effects.cpp Items.cpp
  Launches.cpp Loops.cpp Main.cpp Orders.cpp Terms.cpp)
target_link_libraries(xteam-fuzz-generate PRIVATE XteamWarnings)
set_target_properties(xteam-fuzz-generate PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
xteam_add_lit_suite()
