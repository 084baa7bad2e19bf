// A clang plugin for what clang 22 gets wrong before any pass runs. It changes
// the syntax tree where that helps, and refuses the rest.

#include "kmpc/Marks.h"
#include "workarounds/Workarounds.h"
#include "workarounds/ast/Changes.h"
#include "workarounds/ast/LambdaNames.h"
#include "workarounds/ast/MapItems.h"
#include "workarounds/ast/MemberMaps.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace xteam;
using namespace xteam::ast;

namespace {

using enum xteam::workarounds::Workaround;

class Visitor : public SemaConsumer, DynamicRecursiveASTVisitor {
public:
  explicit Visitor(bool ForGpu) : ForGpu(ForGpu) {}

private:
  void InitializeSema(Sema &S) override { Actions = &S; }

  ASTMutationListener *GetASTMutationListener() override {
    return ForGpu && isActive(LambdaNames) ? &Lambdas : nullptr;
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      TraverseDecl(D);
    // Only from OpenMP 5.0 on does clang hold functions back until the end.
    if (Actions && Actions->getLangOpts().OpenMP < 50)
      Members.completeMaps(Actions->getASTContext());
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Members.completeMaps(Context);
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
    const bool Continues = DynamicRecursiveASTVisitor::TraverseDecl(D);
    // Only the instances of a generic lambda come as declarations.
    if (auto *Method = dyn_cast<CXXMethodDecl>(D);
        Method && isLambdaCallOperator(Method))
      visitLambda(*Method);
    return Continues;
  }

  bool TraverseStmt(Stmt *S) override {
    auto *Directive = dyn_cast_or_null<OMPExecutableDirective>(S);
    const llvm::SaveAndRestore Restore(
        InTarget, InTarget || (Directive && isTarget(*Directive)));
    const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S);
    const llvm::SaveAndRestore RestoreLambda(
        GenericLambda,
        Lambda && Lambda->isGenericLambda() ? Lambda : GenericLambda);
    if (Directive && !GenericLambda && isActive(Extremes))
      startExtremesAtInfinity(*Directive, Actions->getASTContext());
    if (Directive && ForGpu && !GenericLambda)
      visitForGpu(*Directive);
    // Clang would make the kernel from the template.
    if (Directive && ForGpu && GenericLambda && isTarget(*Directive) &&
        isActive(GenericLambdas))
      refuse({{GenericLambda,
               "clang 22 cannot offload from a generic lambda; give its "
               "parameters types, or move the target region to a function "
               "template"}});
    const bool Continues = DynamicRecursiveASTVisitor::TraverseStmt(S);
    if (Lambda && !GenericLambda)
      visitLambda(*Lambda->getCallOperator());
    return Continues;
  }

  void visitLambda(CXXMethodDecl &CallOperator) const {
    if (ForGpu && !Actions->getLangOpts().OpenMPIsTargetDevice &&
        isActive(DataInLambdas))
      keepCapturesInDataRegions(CallOperator);
  }

  bool VisitCapturedStmt(CapturedStmt *Region) override {
    if (ForGpu && isActive(CapturedReferences))
      keepCopiesInPlace(*Region);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (ForGpu && isActive(ArrayDebugInfo))
      omitDebugInfoOfArray(*Variable);
    if (ForGpu && isActive(LocalAllocators))
      dropAllocator(Variable);
    return true;
  }

  void visitForGpu(OMPExecutableDirective &Directive) {
    ASTContext &Context = Actions->getASTContext();
    // An inline function is visited again with its class.
    if (!Visited.insert(&Directive).second)
      return;
    visitReductions(Directive);
    if (isActive(LocalAllocators))
      dropAllocatorsOfCopies(Directive);
    if (isActive(OddScalars))
      passOddScalarsByAddress(Directive, Context);
    if (isTarget(Directive))
      visitTarget(Directive);
    if (isActive(ExplicitSchedules))
      showExplicitSchedules(Directive, Context);
    if (isa<OMPLoopDirective>(Directive) && isActive(LastCounters))
      computeLastCounters(cast<OMPLoopDirective>(Directive), Context);
    if (!Context.getLangOpts().OpenMPIsTargetDevice &&
        isActive(workarounds::Workaround::MemberMaps))
      Members.add(Directive);
  }

  void visitReductions(OMPExecutableDirective &Directive) {
    ASTContext &Context = Actions->getASTContext();
    if (isActive(RuntimeLengths))
      refuse(checkReductions(Directive));
    if (InTarget && isOpenMPTeamsDirective(Directive.getDirectiveKind()) &&
        isActive(InnerReductions))
      repeatReductionsOnTeams(
          Directive, Function ? Function->getBody() : nullptr, Context);
    for (OMPClause *Any : Directive.clauses()) {
      auto *Clause = dyn_cast<OMPReductionClause>(Any);
      if (Clause && isActive(BoolArrays))
        hideBoolArrayOperators(*Clause, Context);
      if (Clause && isActive(ClassIdentities))
        giveClassesIdentities(*Clause, *Actions);
      if (Clause && isActive(GlobalSections))
        reduceIntoCaptures(Directive, *Clause, Context);
    }
  }

  void visitTarget(OMPExecutableDirective &Target) {
    ASTContext &Context = Actions->getASTContext();
    const bool IsHost = !Context.getLangOpts().OpenMPIsTargetDevice;
    if (isActive(StaticAddresses))
      refuse(keepAddressesVariable(Target, Context));
    if (isActive(LastValues))
      for (const Expr *Item : mapLastValues(Target, Context))
        refuse(
            {{Item,
              "clang 22 would not copy this lastprivate pointer back from the "
              "device; keep an index in its place"}});
    if (isActive(TaskReductionMaps))
      mapTaskReductionItems(Target, Context);
    if (isActive(TargetCopies))
      shareTargetCopies(Target, Context);
    if (IsHost && isActive(TaskArrays))
      refuse(avoidTaskWithVariableArray(Target, Context));
    if (IsHost && isActive(TaskAlignment))
      alignTaskCopies(Target, Context);
    if (isActive(PartialMaps) && mayBePartlyMapped(Target))
      markKernel(Target, marks::PartlyMapped);
    if (isActive(UnitNames))
      markOwnKernel(Target);
  }

  /// The host's code tells units apart, and is the same for all their devices.
  void markOwnKernel(const OMPExecutableDirective &Directive) {
    const std::string &HostFile = Actions->getLangOpts().OMPHostIRFile;
    if (HostFile.empty() || (Function && Function->isExternallyVisible()))
      return;
    // Clang reports a file that it cannot read.
    if (UnitMark.empty())
      if (auto Code = llvm::MemoryBuffer::getFile(HostFile))
        UnitMark =
            marks::OwnUnit +
            ("_" + llvm::utohexstr(llvm::xxh3_64bits((*Code)->getBuffer()),
                                   /*LowerCase=*/true));
    markKernel(Directive, UnitMark);
  }

  void refuse(const Refusals &Found) {
    for (const auto &[Item, Message] : Found) {
      if (!Refused.insert(Item->getExprLoc()).second)
        continue;
      const unsigned Id = Actions->getDiagnostics().getCustomDiagID(
          DiagnosticsEngine::Error, "%0");
      if (InTarget)
        Actions->Diag(Item->getExprLoc(), Id)
            << Message << Item->getSourceRange();
      else if (Function && Actions->getLangOpts().OpenMPIsTargetDevice)
        // Held back until the function proves to be device code.
        Actions->targetDiag(Item->getExprLoc(), Id, Function)
            << Message << Item->getSourceRange();
    }
  }

  const bool ForGpu;
  ast::MemberMaps Members;
  llvm::DenseSet<const Stmt *> Visited;
  LambdaNamer Lambdas;
  std::string UnitMark;
  Sema *Actions = nullptr;
  FunctionDecl *Function = nullptr;
  const LambdaExpr *GenericLambda = nullptr;
  bool InTarget = false;
  llvm::DenseSet<SourceLocation> Refused;
};

class VisitAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    const LangOptions &Language = Compiler.getLangOpts();
    if (!Language.OpenMP)
      return std::make_unique<ASTConsumer>();
    // The host compile comes first, and so speaks before clang's own error.
    const auto IsGpu = [](const llvm::Triple &T) { return T.isGPU(); };
    return std::make_unique<Visitor>(
        Language.OpenMPIsTargetDevice
            ? IsGpu(llvm::Triple(Compiler.getTargetOpts().Triple))
            : any_of(Language.OMPTargetTriples, IsGpu));
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<VisitAction>
    Registration("xteam-checks",
                 "works around or refuses OpenMP that clang would miscompile");
