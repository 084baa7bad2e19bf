# Apart from XteamPass, which also loads into programs that lack clang's symbols.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(XteamChecks MODULE ${sources})
target_link_libraries(XteamChecks PRIVATE XteamPlugin)
set_target_properties(XteamChecks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
