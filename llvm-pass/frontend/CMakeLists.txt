# Apart from XteamPass, which also loads into programs that lack clang's symbols.
add_library(XteamChecks MODULE Checks.cpp)
target_link_libraries(XteamChecks PRIVATE XteamLLVM)
