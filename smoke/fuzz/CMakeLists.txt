add_executable(xteam-fuzz-generate Atomics.cpp Blocks.cpp Directives.cpp
  Effects.cpp General.cpp Grids.cpp Items.cpp Launches.cpp Layouts.cpp Loops.cpp
  Main.cpp NoTeams.cpp OrderedSums.cpp Orders.cpp Refusals.cpp RowBodies.cpp
  Rows.cpp Terms.cpp Work.cpp)
target_link_libraries(xteam-fuzz-generate PRIVATE XteamWarnings)
set_target_properties(xteam-fuzz-generate PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
xteam_add_lit_suite()
