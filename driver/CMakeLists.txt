foreach(config
    any-width base default-level keep-entries link plain plugin sim sim-link
    wave64 wave64-link xteam
    flang/any-width flang/base flang/plain flang/sim flang/wave64 flang/xteam)
  configure_file(config/${config}.cfg
    "${PROJECT_BINARY_DIR}/lib/xteam/${config}.cfg" COPYONLY)
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/xteam/empty/libompdevice.a"
  CONTENT "!<arch>\n")

add_library(XteamToolchain OBJECT Toolchain.cpp)
target_compile_definitions(XteamToolchain PUBLIC
  XTEAM_LLVM_ROOT="${LLVM_INSTALL_PREFIX}"
  XTEAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(XteamToolchain PUBLIC XteamLLVMSupport)

# Gives a program further names, by which it tells what to do.
function(xteam_add_names target)
  foreach(name IN LISTS ARGN)
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E create_symlink
              "$<TARGET_FILE_NAME:${target}>"
              "$<TARGET_FILE_DIR:${target}>/${name}"
      VERBATIM)
  endforeach()
endfunction()

add_executable(XteamFlangSteps FlangSteps.cpp)
target_link_libraries(XteamFlangSteps PRIVATE XteamToolchain)
set_target_properties(XteamFlangSteps PROPERTIES
  OUTPUT_NAME flang
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/xteam/flang")
xteam_add_names(XteamFlangSteps ptxas)

add_executable(xteam-clang Compiler.cpp Request.cpp)
target_link_libraries(xteam-clang PRIVATE XteamToolchain)
add_dependencies(xteam-clang XteamFlangSteps)
xteam_add_names(xteam-clang xteam-clang++ xteam-flang)

add_executable(xteam-info Devices.cpp Info.cpp)
target_link_libraries(xteam-info PRIVATE XteamToolchain)
