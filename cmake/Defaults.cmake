# What a plain `cmake -S . -B build` gets: LLVM's own compilers, optimising.

set(default_llvm /usr/lib/llvm-22)
if(NOT "$ENV{XTEAM_LLVM}" STREQUAL "")
  set(default_llvm "$ENV{XTEAM_LLVM}")
endif()
set(XTEAM_LLVM "${default_llvm}" CACHE PATH "The folder of LLVM 22")

if(NOT DEFINED ENV{CXX} AND EXISTS "${XTEAM_LLVM}/bin/clang++")
  set(CMAKE_C_COMPILER "${XTEAM_LLVM}/bin/clang" CACHE FILEPATH "C compiler")
  set(CMAKE_CXX_COMPILER "${XTEAM_LLVM}/bin/clang++" CACHE FILEPATH
    "C++ compiler")
endif()

if(NOT CMAKE_CXX_FLAGS)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
endif()
