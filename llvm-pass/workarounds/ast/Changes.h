// What the clang plugin changes in the syntax tree, or refuses. Each file
// starts with the faults that it works around.

#ifndef XTEAM_WORKAROUNDS_AST_CHANGES_H
#define XTEAM_WORKAROUNDS_AST_CHANGES_H

#include "clang/AST/StmtOpenMP.h"

namespace clang {
class Sema;
} // namespace clang

namespace xteam::ast {

struct Refusal {
  const clang::Expr *Item;
  /// Names the cause and a way around it.
  llvm::StringRef Message;
};

using Refusals = llvm::SmallVector<Refusal, 0>;

// Reductions.cpp

/// The forms that cannot be worked around.
Refusals checkReductions(const clang::OMPExecutableDirective &);

/// Starts floating-point minima and maxima from infinity.
void startExtremesAtInfinity(const clang::OMPExecutableDirective &,
                             const clang::ASTContext &);

void giveClassesIdentities(clang::OMPReductionClause &, clang::Sema &);
void hideBoolArrayOperators(clang::OMPReductionClause &, clang::ASTContext &);
void reduceIntoCaptures(const clang::OMPExecutableDirective &,
                        clang::OMPReductionClause &, clang::ASTContext &);

// TeamsReductions.cpp

/// Repeats on `teams` the reductions of the constructs inside it, where the
/// program could not tell that from a lucky outcome of the race. `Function` is
/// the body of the function that holds the construct.
void repeatReductionsOnTeams(clang::OMPExecutableDirective &Teams,
                             const clang::Stmt *Function, clang::ASTContext &);

// Captures.cpp

/// Puts one of kmpc/Marks.h on the kernel of a target construct.
void markKernel(const clang::OMPExecutableDirective &Target,
                llvm::StringRef Mark);

/// Where the address of a variable that is captured by value escapes, clang
/// moves it off the stack. It then takes a reference for its value, and loses a
/// pointer to rows of run-time length. This leaves both to the workaround for
/// temporaries.
void keepCopiesInPlace(const clang::CapturedStmt &Region);

/// Clang passes a firstprivate scalar in one word. That cuts a wider one short
/// if it is named by a reference, and gives invalid code for some bool, _BitInt
/// and complex ones. This passes those by address.
void passOddScalarsByAddress(clang::OMPExecutableDirective &,
                             clang::ASTContext &);

/// Maps the lastprivate and linear variables of a target construct, as OpenMP
/// 5.0 implies. Returns the items for which that is not possible.
llvm::SmallVector<const clang::Expr *>
mapLastValues(clang::OMPExecutableDirective &Target, clang::ASTContext &);

/// Lets threads share the one copy that `target` makes of a variable, if they
/// may talk through it. This leaves the kernel's parameters as they are.
void shareTargetCopies(clang::OMPExecutableDirective &Target,
                       clang::ASTContext &);

// Loops.cpp

void showExplicitSchedules(clang::OMPExecutableDirective &,
                           const clang::ASTContext &);
void computeLastCounters(clang::OMPLoopDirective &, clang::ASTContext &);

// StaticAddresses.cpp

/// Keeps such addresses from being folded.
Refusals keepAddressesVariable(clang::OMPExecutableDirective &Target,
                               clang::ASTContext &);

// TargetTasks.cpp

/// Clang leaves no room for an array of run-time length, and copies it over the
/// task's other contents. This runs the construct at once instead, after the
/// tasks that it depends on.
Refusals avoidTaskWithVariableArray(clang::OMPExecutableDirective &Target,
                                    clang::ASTContext &);

/// On the host, the region assumes that an array is aligned like the original.
/// The task aligns its copy so only if an attribute says it.
void alignTaskCopies(const clang::OMPExecutableDirective &Target,
                     clang::ASTContext &);

/// Maps the `in_reduction` items behind a pointer, which clang leaves unmapped.
void mapTaskReductionItems(clang::OMPExecutableDirective &Target,
                           clang::ASTContext &);

// Locals.cpp

void dropAllocator(clang::VarDecl *Variable);
/// The `allocate` clause gives private copies an allocator too.
void dropAllocatorsOfCopies(clang::OMPExecutableDirective &);

void omitDebugInfoOfArray(clang::VarDecl &);

// DataInLambdas.cpp

/// Puts each such construct in a `scope nowait`. That does nothing, but clang
/// looks up the captures as it enters.
void keepCapturesInDataRegions(clang::CXXMethodDecl &CallOperator);

} // namespace xteam::ast

#endif
