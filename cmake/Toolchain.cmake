# Finds LLVM and defines the flags that Xteam's own code is built with.

find_package(LLVM 22.1 QUIET CONFIG NO_DEFAULT_PATH PATHS "${XTEAM_LLVM}")
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Xteam needs LLVM 22, and '${XTEAM_LLVM}' does not hold "
    "it. On Debian 12, scripts/demo installs llvm-22-dev and all else. "
    "Elsewhere, install LLVM 22 and set XTEAM_LLVM to its folder.")
endif()

add_library(XteamWarnings INTERFACE)
target_compile_options(XteamWarnings INTERFACE -Wall -Wextra)

add_library(XteamLLVM INTERFACE)
target_include_directories(XteamLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(XteamLLVM INTERFACE LLVM XteamWarnings)

# LLVM's Support library, linked statically, for commands that must start
# quickly and still run where LLVM is missing.
add_library(XteamLLVMSupport INTERFACE)
target_include_directories(XteamLLVMSupport SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(XteamLLVMSupport INTERFACE XteamWarnings
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
