file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/xteam")
foreach(config plugin link xteam plain sim)
  configure_file(config/${config}.cfg "${PROJECT_BINARY_DIR}/lib/xteam" COPYONLY)
endforeach()

add_executable(xteam-clang Main.cpp)
target_compile_definitions(xteam-clang PRIVATE
  XTEAM_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(xteam-clang PRIVATE XteamLLVMSupport)
add_custom_command(TARGET xteam-clang POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink xteam-clang
          "${PROJECT_BINARY_DIR}/bin/xteam-clang++"
  VERBATIM)

