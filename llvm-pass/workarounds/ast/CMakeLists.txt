# Apart from XteamPass, which also loads into programs that lack clang's symbols.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(XteamChecks MODULE ${sources})
target_link_libraries(XteamChecks PRIVATE XteamPlugin)
target_precompile_headers(XteamChecks PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtOpenMP.h>
)
