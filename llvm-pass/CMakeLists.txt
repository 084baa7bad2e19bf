# What both plugins are built with.
add_library(XteamPlugin INTERFACE)
target_include_directories(XteamPlugin INTERFACE .)
target_link_libraries(XteamPlugin INTERFACE XteamLLVM XteamAbi)
# The tests run with assertions, whatever the type of the build.
target_compile_options(XteamPlugin INTERFACE
  $<$<BOOL:${XTEAM_BUILD_TESTS}>:-UNDEBUG>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX ^workarounds/ast/)
add_library(XteamPass MODULE ${sources})
target_link_libraries(XteamPass PRIVATE XteamPlugin)
# LLVM's headers take longer to compile and lint than any file here.
set_target_properties(XteamPass PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(workarounds/ast)
