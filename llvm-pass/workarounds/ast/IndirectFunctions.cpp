// The host may pass the address of any `indirect` function that it uses. But
// clang compiles one that is static, inline, or declared `indirect` after its
// definition for the device only if device code names it, and then reports an
// invalid offload entry. This plugin has them all compiled.

#include "workarounds/Workarounds.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace {

class Emitter : public ASTConsumer, ASTMutationListener {
public:
  explicit Emitter(CompilerInstance &Compiler) : Compiler(Compiler) {}

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedOpenMPDeclareTarget(const Decl *D,
                                            const Attr *) override {
    note(const_cast<Decl *>(D));
  }

  /// Instances of templates come this way.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      note(D);
    return true;
  }

  void note(Decl *D) {
    if (auto *F = dyn_cast<FunctionDecl>(D))
      if (const auto Target = OMPDeclareTargetDeclAttr::getActiveAttr(F);
          Target && (*Target)->getIndirect())
        Indirect.insert(F);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    for (FunctionDecl *Declared : Indirect.takeVector())
      if (FunctionDecl *F = Declared->getDefinition();
          F && !F->isTemplated() &&
          (F->isUsed() || Context.DeclMustBeEmitted(F))) {
        F->addAttr(UsedAttr::CreateImplicit(Context));
        Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(F));
      }
  }

  CompilerInstance &Compiler;
  llvm::SetVector<FunctionDecl *> Indirect;
};

class EmitAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (Compiler.getLangOpts().OpenMPIsTargetDevice &&
        isActive(xteam::workarounds::Workaround::IndirectFunctions))
      return std::make_unique<Emitter>(Compiler);
    return std::make_unique<ASTConsumer>();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<EmitAction>
    EmitRegistration("xteam-indirect",
                     "compiles every indirect function for the device");
