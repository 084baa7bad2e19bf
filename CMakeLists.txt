cmake_minimum_required(VERSION 3.25)
include(cmake/Defaults.cmake)
project(Xteam VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Fast, repeatable OpenMP reductions on NVIDIA and AMD GPUs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installed tree.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

option(XTEAM_BUILD_TESTS "Build the tests and the check target" ON)

include(cmake/Toolchain.cmake)

add_subdirectory(openmp)
add_subdirectory(llvm-pass)
add_subdirectory(simulator)
add_subdirectory(driver)

include(cmake/Install.cmake)

if(XTEAM_BUILD_TESTS)
  include(cmake/Testing.cmake)
  add_subdirectory(smoke)
  add_subdirectory(test)
endif()
