# Apart from XteamPass, which also loads into programs that lack clang's symbols.
add_library(XteamChecks MODULE
  Captures.cpp
  DataInLambdas.cpp
  Directives.cpp
  IndirectFunctions.cpp
  Locals.cpp
  MapItems.cpp
  MemberMaps.cpp
  Plugin.cpp
  Reductions.cpp
  Refusals.cpp
  Sharing.cpp
  StaticAddresses.cpp
  TargetTasks.cpp
  TeamsReductions.cpp
)
target_link_libraries(XteamChecks PRIVATE XteamPlugin)
target_precompile_headers(XteamChecks PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtOpenMP.h>
)
