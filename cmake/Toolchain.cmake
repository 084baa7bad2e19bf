# Finds LLVM and defines the flags that Xteam's own code is built with.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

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
