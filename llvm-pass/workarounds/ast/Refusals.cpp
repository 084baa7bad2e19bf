// Forms that clang would miscompile for a GPU, and that cannot be worked
// around.

#include "workarounds/ast/Changes.h"

using namespace clang;

xteam::ast::Refusals
xteam::ast::checkReductions(const OMPExecutableDirective &Directive) {
  Refusals Found;
  for (const auto *Clause : Directive.getClausesOfKind<OMPReductionClause>()) {
    for (auto [Item, Copy] : zip(Clause->varlist(), Clause->privates()))
      if (Copy && Copy->getType()->isVariablyModifiedType())
        Found.push_back(
            {Item, "a reduction item on a GPU cannot have a run-time length; "
                   "reduce a section of constant length that is long enough (a "
                   "whole array, if it has several dimensions), or update the "
                   "elements with '#pragma omp atomic'"});
    // The threads would pass their values through an array on one thread's
    // stack.
    if (isOpenMPWorksharingDirective(Directive.getDirectiveKind()) &&
        Clause->getModifier() == OMPC_REDUCTION_inscan &&
        !Clause->varlist_empty())
      Found.push_back({*Clause->varlist_begin(),
                       "clang 22 cannot share a scan among the threads of a "
                       "GPU; use 'simd' in place of 'for'"});
  }
  return Found;
}
