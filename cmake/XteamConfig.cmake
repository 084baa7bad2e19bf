# find_package(Xteam) defines Xteam::OpenMP, for plain clang 22 and flang 22.
# The flags are those of the configuration files in lib/xteam.

set(XTEAM_OFFLOAD_ARCH "" CACHE STRING
  "GPUs to build for, such as sm_90;gfx90a (default: those of this machine)")
option(XTEAM_SIM "Run the device code on Xteam's simulator" OFF)

function(_xteam_add_language language folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  set(options "--config=${folder}/xteam.cfg")
  set(default_target native)
  if(XTEAM_SIM)
    list(APPEND options "--config=${folder}/sim.cfg")
    set(default_target sm_90)
  endif()

  set(targets ${XTEAM_OFFLOAD_ARCH})
  if(NOT targets AND NOT CMAKE_${language}_FLAGS MATCHES "--offload-arch=")
    set(targets ${default_target})
  endif()
  list(TRANSFORM targets PREPEND --offload-arch=)

  if(NOT TARGET Xteam::OpenMP)
    add_library(Xteam::OpenMP INTERFACE IMPORTED)
  endif()
  foreach(option IN LISTS options targets)
    target_compile_options(Xteam::OpenMP INTERFACE
      "$<$<COMPILE_LANGUAGE:${language}>:${option}>")
    target_link_options(Xteam::OpenMP INTERFACE
      "$<$<LINK_LANGUAGE:${language}>:${option}>")
  endforeach()
endfunction()

# A project may leave a language that it does not offload from to any compiler.
function(_xteam_add_languages folder)
  foreach(language C CXX Fortran)
    set(compiler
      "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(compiler MATCHES "^Clang 22\\.")
      _xteam_add_language(${language} "${folder}")
    elseif(compiler MATCHES "^LLVMFlang 22\\.")
      _xteam_add_language(${language} "${folder}/flang")
    endif()
  endforeach()
endfunction()

if(NOT TARGET Xteam::OpenMP)
  _xteam_add_languages("${CMAKE_CURRENT_LIST_DIR}/../../xteam")
endif()
if(NOT TARGET Xteam::OpenMP)
  set(Xteam_FOUND FALSE)
  set(Xteam_NOT_FOUND_MESSAGE
    "Xteam needs LLVM 22's compilers: set CC=clang-22, CXX=clang++-22 or FC=flang-22.")
endif()
