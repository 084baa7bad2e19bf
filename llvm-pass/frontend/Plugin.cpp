// A clang plugin for what clang 22 gets wrong before any pass runs. It mends
// what it can in the syntax tree, and refuses the rest.

#include "Captures.h"
#include "DataInLambdas.h"
#include "Directives.h"
#include "ExplicitSchedules.h"
#include "LambdaNames.h"
#include "LastCounters.h"
#include "Locals.h"
#include "MapItems.h"
#include "Marks.h"
#include "MemberMaps.h"
#include "Reductions.h"
#include "Refusals.h"
#include "StaticAddresses.h"
#include "TargetTasks.h"
#include "TeamsReductions.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace xteam::frontend;

namespace {

class Mender : public SemaConsumer, DynamicRecursiveASTVisitor {
public:
  explicit Mender(bool ForGpu) : ForGpu(ForGpu) {}

private:
  void InitializeSema(Sema &S) override { Actions = &S; }

  ASTMutationListener *GetASTMutationListener() override {
    return ForGpu ? &Lambdas : nullptr;
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      TraverseDecl(D);
    // Only from OpenMP 5.0 on does clang hold functions back until the end.
    if (Actions && Actions->getLangOpts().OpenMP < 50)
      Members.mend(Actions->getASTContext());
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Members.mend(Context);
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
      mendLambda(*Method);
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
    if (Directive && !GenericLambda)
      mendExtremes(*Directive, Actions->getASTContext());
    if (Directive && ForGpu && !GenericLambda)
      mendForGpu(*Directive);
    // Clang would make the kernel from the template.
    if (Directive && ForGpu && GenericLambda && isTarget(*Directive))
      refuse({{GenericLambda,
               "clang 22 cannot offload from a generic lambda; give its "
               "parameters types, or move the target region to a function "
               "template"}});
    const bool Continues = DynamicRecursiveASTVisitor::TraverseStmt(S);
    if (Lambda && !GenericLambda)
      mendLambda(*Lambda->getCallOperator());
    return Continues;
  }

  void mendLambda(CXXMethodDecl &CallOperator) const {
    if (ForGpu && !Actions->getLangOpts().OpenMPIsTargetDevice)
      keepCapturesInDataRegions(CallOperator);
  }

  bool VisitCapturedStmt(CapturedStmt *Region) override {
    if (ForGpu)
      keepCopiesInPlace(*Region);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (ForGpu)
      mendLocal(*Variable);
    return true;
  }

  void mendForGpu(OMPExecutableDirective &Directive) {
    ASTContext &Context = Actions->getASTContext();
    // An inline function is visited again with its class.
    if (!Mended.insert(&Directive).second)
      return;
    refuse(checkReductions(Directive));
    if (InTarget && isOpenMPTeamsDirective(Directive.getDirectiveKind()))
      repeatReductionsOnTeams(
          Directive, Function ? Function->getBody() : nullptr, Context);
    mendReductions(Directive, *Actions);
    mendPrivateCopies(Directive);
    passOddScalarsByAddress(Directive, Context);
    if (isTarget(Directive))
      mendTarget(Directive);
    showExplicitSchedules(Directive, Context);
    if (auto *Loop = dyn_cast<OMPLoopDirective>(&Directive))
      mendLastCounters(*Loop, Context);
    if (!Context.getLangOpts().OpenMPIsTargetDevice)
      Members.add(Directive);
  }

  void mendTarget(OMPExecutableDirective &Target) {
    ASTContext &Context = Actions->getASTContext();
    refuse(keepAddressesVariable(Target, Context));
    for (const Expr *Item : mapLastValues(Target, Context))
      refuse({{Item,
               "clang 22 would not copy this lastprivate pointer back from the "
               "device; keep an index in its place"}});
    mapTaskReductionItems(Target, Context);
    shareTargetCopies(Target, Context);
    if (!Context.getLangOpts().OpenMPIsTargetDevice) {
      refuse(avoidTaskWithVariableArray(Target, Context));
      alignTaskCopies(Target, Context);
    }
    if (mayBePartlyMapped(Target))
      markKernel(Target, PartlyMapped);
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
            OwnUnit +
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
  MemberMaps Members;
  llvm::DenseSet<const Stmt *> Mended;
  LambdaNamer Lambdas;
  std::string UnitMark;
  Sema *Actions = nullptr;
  FunctionDecl *Function = nullptr;
  const LambdaExpr *GenericLambda = nullptr;
  bool InTarget = false;
  llvm::DenseSet<SourceLocation> Refused;
};

class MendAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    const LangOptions &Language = Compiler.getLangOpts();
    if (!Language.OpenMP)
      return std::make_unique<ASTConsumer>();
    // The host compile comes first, and so speaks before clang's own error.
    const auto IsGpu = [](const llvm::Triple &T) { return T.isGPU(); };
    return std::make_unique<Mender>(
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

static const FrontendPluginRegistry::Add<MendAction>
    Registration("xteam-checks",
                 "mends or refuses OpenMP that clang would miscompile");
