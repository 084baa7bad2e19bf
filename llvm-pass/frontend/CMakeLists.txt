# Apart from XteamPass, which also loads into programs that lack clang's symbols.
add_library(XteamChecks MODULE Captures.cpp Checks.cpp Sharing.cpp)
target_link_libraries(XteamChecks PRIVATE XteamLLVM)
