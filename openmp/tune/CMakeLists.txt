# xteam-tune compiles Loops.cpp for the user's device and links it with this.
set(parts "${PROJECT_BINARY_DIR}/lib/xteam/tune")
add_library(xteam-tune STATIC Main.cpp Search.cpp)
set_target_properties(xteam-tune PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "${parts}")
target_link_libraries(xteam-tune PRIVATE xteam-host XteamWarnings)

configure_file(Loops.cpp "${parts}/Loops.cpp" COPYONLY)
configure_file(Loops.h "${parts}/Loops.h" COPYONLY)
configure_file(xteam-tune "${PROJECT_BINARY_DIR}/bin/xteam-tune" COPYONLY)
install(PROGRAMS xteam-tune DESTINATION bin)
