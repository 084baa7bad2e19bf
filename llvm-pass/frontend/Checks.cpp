// A clang plugin for what clang 22 gets wrong before any pass runs. It mends
// what it can in the syntax tree, and refuses the rest.

#include "Captures.h"
#include "ClassIdentities.h"
#include "ExplicitSchedules.h"
#include "LambdaNames.h"
#include "LastCounters.h"
#include "Marks.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace {

class Checker : public SemaConsumer, DynamicRecursiveASTVisitor {
  void InitializeSema(Sema &S) override { Actions = &S; }

  ASTMutationListener *GetASTMutationListener() override { return &Lambdas; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      TraverseDecl(D);
    return true;
  }

  /// Its kernels may be generated before its class or namespace is complete.
  void HandleInlineFunctionDefinition(FunctionDecl *D) override {
    TraverseDecl(D);
  }

  bool TraverseDecl(Decl *D) override {
    // A template is checked when it is instantiated.
    if (!D || D->isTemplated())
      return true;
    const llvm::SaveAndRestore Restore(
        Function, isa<FunctionDecl>(D) ? cast<FunctionDecl>(D) : Function);
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(Stmt *S) override {
    auto *Directive = dyn_cast_or_null<OMPExecutableDirective>(S);
    const llvm::SaveAndRestore Restore(
        InTarget,
        InTarget || (Directive && isOpenMPTargetExecutionDirective(
                                      Directive->getDirectiveKind())));
    const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S);
    const llvm::SaveAndRestore RestoreLambda(
        GenericLambda,
        Lambda && Lambda->isGenericLambda() ? Lambda : GenericLambda);
    if (Directive && GenericLambda) {
      // Clang would make the kernel from the template.
      if (isOpenMPTargetExecutionDirective(Directive->getDirectiveKind()))
        refuse(*GenericLambda,
               "clang 22 cannot offload from a generic lambda; give its "
               "parameters types, or move the target region to a function "
               "template");
    } else if (Directive) {
      checkLengths(*Directive);
      for (OMPClause *Any : Directive->clauses())
        if (auto *Reduction = dyn_cast<OMPReductionClause>(Any)) {
          hideBoolArrayOperators(*Reduction);
          xteam::frontend::giveClassesIdentities(*Reduction, *Actions);
        }
      visitPrivateCopies(*Directive);
      checkScans(*Directive);
      mendCaptures(*Directive);
      markOwnKernel(*Directive);
      xteam::frontend::showExplicitSchedules(*Directive,
                                             Actions->getASTContext());
      if (auto *Loop = dyn_cast<OMPLoopDirective>(Directive))
        xteam::frontend::mendLastCounters(*Loop, Actions->getASTContext());
    }
    return DynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool VisitCapturedStmt(CapturedStmt *Region) override {
    xteam::frontend::keepCopiesInPlace(*Region);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    // Clang crashes as it describes such an array that it moved off the stack.
    if (Actions->getLangOpts().OpenMPIsTargetDevice &&
        Variable->getType()->isVariableArrayType())
      Variable->addAttr(NoDebugAttr::CreateImplicit(Actions->getASTContext()));
    dropAllocator(Variable);
    return true;
  }

  /// With most predefined allocators, clang makes one global of all threads'
  /// copies of a local variable. As an ordinary variable it is in the same
  /// memory.
  void dropAllocator(VarDecl *Variable) {
    const auto *Allocate = Variable->getAttr<OMPAllocateDeclAttr>();
    if (!Allocate || !Variable->hasLocalStorage() ||
        !Actions->getLangOpts().OpenMPIsTargetDevice ||
        llvm::is_contained({OMPAllocateDeclAttr::OMPUserDefinedMemAlloc,
                            OMPAllocateDeclAttr::OMPConstMemAlloc,
                            OMPAllocateDeclAttr::OMPPTeamMemAlloc},
                           Allocate->getAllocatorType()))
      return;
    if (Expr *Alignment = Allocate->getAlignment())
      Variable->addAttr(AlignedAttr::CreateImplicit(Actions->getASTContext(),
                                                    true, Alignment));
    Variable->dropAttr<OMPAllocateDeclAttr>();
  }

  /// The `allocate` clause does the same to private copies.
  void visitPrivateCopies(OMPExecutableDirective &Directive) {
    const auto Visit = [&](auto Copies) {
      for (Expr *Copy : Copies)
        if (auto *Reference = dyn_cast_or_null<DeclRefExpr>(Copy))
          dropAllocator(cast<VarDecl>(Reference->getDecl()));
    };
    for (OMPClause *Any : Directive.clauses())
      llvm::TypeSwitch<OMPClause *>(Any)
          .Case<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause>(
              [&](auto *Clause) { Visit(Clause->private_copies()); })
          .Case<OMPReductionClause, OMPLinearClause>(
              [&](auto *Clause) { Visit(Clause->privates()); });
  }

  void checkLengths(const OMPExecutableDirective &Directive) {
    for (const auto *Clause : Directive.getClausesOfKind<OMPReductionClause>())
      for (auto [Item, Copy] : zip(Clause->varlist(), Clause->privates()))
        if (Copy && Copy->getType()->isVariablyModifiedType())
          refuse(
              *Item,
              "a reduction item on a GPU cannot have a run-time length; reduce "
              "a section of constant length that is long enough (a whole "
              "array, "
              "if it has several dimensions), or update the "
              "elements with '#pragma omp atomic'");
  }

  /// For an array of bool, the host's code has an invalid atomic, and the
  /// device compile cannot read it. In parentheses, the operator gets a lock
  /// instead.
  void hideBoolArrayOperators(OMPReductionClause &Clause) {
    ASTContext &Context = Actions->getASTContext();
    for (auto [Copy, Operator] : zip(Clause.privates(), Clause.reduction_ops()))
      if (Copy && Copy->getType()->isArrayType() &&
          Context.getBaseElementType(Copy->getType())->isBooleanType() &&
          isa_and_nonnull<BinaryOperator>(Operator))
        Operator = new (Context)
            ParenExpr(Operator->getBeginLoc(), Operator->getEndLoc(), Operator);
  }

  /// The threads would pass their values through an array on one thread's
  /// stack.
  void checkScans(const OMPExecutableDirective &Directive) {
    if (isOpenMPWorksharingDirective(Directive.getDirectiveKind()))
      for (const auto *Clause :
           Directive.getClausesOfKind<OMPReductionClause>())
        if (Clause->getModifier() == OMPC_REDUCTION_inscan &&
            !Clause->varlist_empty())
          refuse(**Clause->varlist_begin(),
                 "clang 22 cannot share a scan among the threads of a GPU; use "
                 "'simd' in place of 'for'");
  }

  void mendCaptures(OMPExecutableDirective &Directive) {
    ASTContext &Context = Actions->getASTContext();
    xteam::frontend::passOddScalarsByAddress(Directive, Context);
    if (!isOpenMPTargetExecutionDirective(Directive.getDirectiveKind()))
      return;
    for (const Expr *Item : xteam::frontend::mapLastValues(Directive, Context))
      refuse(*Item,
             "clang 22 would not copy this lastprivate pointer back from the "
             "device; keep an index in its place");
    xteam::frontend::shareTargetCopies(Directive, Context);
  }

  /// The host's code tells units apart, and is the same for all their devices.
  void markOwnKernel(const OMPExecutableDirective &Directive) {
    const std::string &HostFile = Actions->getLangOpts().OMPHostIRFile;
    if (!isOpenMPTargetExecutionDirective(Directive.getDirectiveKind()) ||
        HostFile.empty() || (Function && Function->isExternallyVisible()))
      return;
    // Clang reports a file that it cannot read.
    if (UnitMark.empty())
      if (auto Code = llvm::MemoryBuffer::getFile(HostFile))
        UnitMark =
            xteam::frontend::OwnUnit +
            ("_" + llvm::utohexstr(llvm::xxh3_64bits((*Code)->getBuffer()),
                                   /*LowerCase=*/true));
    xteam::frontend::markKernel(Directive, UnitMark);
  }

  template <unsigned Length>
  void refuse(const Expr &Item, const char (&Message)[Length]) {
    if (!Refused.insert(Item.getExprLoc()).second)
      return;
    const unsigned Id = Actions->getDiagnostics().getCustomDiagID(
        DiagnosticsEngine::Error, Message);
    if (InTarget)
      Actions->Diag(Item.getExprLoc(), Id) << Item.getSourceRange();
    else if (Function && Actions->getLangOpts().OpenMPIsTargetDevice)
      // Held back until the function proves to be device code.
      Actions->targetDiag(Item.getExprLoc(), Id, Function)
          << Item.getSourceRange();
  }

  xteam::frontend::LambdaNamer Lambdas;
  std::string UnitMark;
  Sema *Actions = nullptr;
  FunctionDecl *Function = nullptr;
  const LambdaExpr *GenericLambda = nullptr;
  bool InTarget = false;
  llvm::DenseSet<SourceLocation> Refused;
};

class CheckAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // The host compile comes first, and so speaks before clang's own error.
    const auto IsGpu = [](const llvm::Triple &T) { return T.isGPU(); };
    if (IsGpu(llvm::Triple(Compiler.getTargetOpts().Triple)) ||
        any_of(Compiler.getLangOpts().OMPTargetTriples, IsGpu))
      return std::make_unique<Checker>();
    return std::make_unique<ASTConsumer>();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<CheckAction>
    Registration("xteam-checks",
                 "refuses OpenMP that clang would miscompile for a GPU");
