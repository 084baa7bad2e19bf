# The `check` target, and the functions that add to what it runs.

find_package(GTest REQUIRED)
find_program(XTEAM_LIT lit REQUIRED NO_DEFAULT_PATH
  PATHS "${LLVM_TOOLS_BINARY_DIR}")

add_custom_target(check
  COMMAND "${PROJECT_SOURCE_DIR}/test/run-suites" "${XTEAM_LIT}"
          "${PROJECT_BINARY_DIR}/test-results.xml"
          "$<TARGET_PROPERTY:check,SUITES>"
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

# Makes the current folder a lit suite: test/common.cfg.py, then the folder's
# own lit.cfg.py.
function(xteam_add_lit_suite)
  configure_file("${PROJECT_SOURCE_DIR}/test/lit.site.cfg.py.in"
    lit.site.cfg.py @ONLY)
  set_property(TARGET check APPEND PROPERTY SUITES
    "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# Adds a GoogleTest program. Its name must end in "Tests".
function(xteam_add_unit_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main XteamWarnings)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/unit")
endfunction()

# Makes `check` depend on every default target of a folder and its subfolders.
function(xteam_check_depends_on folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(check ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    xteam_check_depends_on("${subfolder}")
  endforeach()
endfunction()
cmake_language(DEFER CALL xteam_check_depends_on "${PROJECT_SOURCE_DIR}")
