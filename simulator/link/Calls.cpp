// Finds a definition for each function that the module only declares. Whatever
// a GPU would lack, or the engine does not model, is an error.

#include "Steps.h"

#include <llvm/Demangle/Demangle.h>

namespace xteam::sim {

std::string mathLibraryName(StringRef Name) {
  if (Name.consume_front("__nv_fast_") || Name.consume_front("__nv_"))
    return Name.str();
  if (Name.consume_front("__ocml_")) {
    if (Name.consume_back("_f32"))
      return (Name + "f").str();
    if (Name.consume_back("_f64"))
      return Name.str();
  }
  return "";
}

static void redirect(Function &From, StringRef Symbol) {
  FunctionCallee To =
      From.getParent()->getOrInsertFunction(Symbol, From.getFunctionType());
  for (Use &U : make_early_inc_range(From.uses())) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    if (!Call || !Call->isCallee(&U))
      continue;
    Call->setCalledFunction(To);
    Call->setAttributes({});
    for (const Use &Argument : Call->args())
      if (Argument->getType()->isIntegerTy())
        Call->addParamAttr(Argument.getOperandNo(), Attribute::ZExt);
  }
  From.replaceAllUsesWith(To.getCallee());
  From.eraseFromParent();
}

static std::string describeUse(const GlobalValue &Symbol) {
  std::string Text = demangle(Symbol.getName());
  if (const auto *User = dyn_cast<Instruction>(*Symbol.user_begin()))
    Text += ", used by " +
            demangle(User->getFunction()->getName().rsplit(".device").first);
  return Text;
}

static void bind(Function &F, const StringSet<> &EngineSymbols) {
  const StringRef Architecture = F.getParent()->getTargetTriple().getArchName();
  for (const StringRef Prefix : {Architecture, StringRef("sim")})
    if (const std::string Symbol = (Prefix + "." + F.getName()).str();
        EngineSymbols.contains(Symbol))
      return redirect(F, Symbol);
  if (const std::string Symbol = mathLibraryName(F.getName()); !Symbol.empty())
    return redirect(F, Symbol);
  if (F.isTargetIntrinsic())
    linkError("the simulator lacks the intrinsic " + describeUse(F));
  if (!F.isIntrinsic() && !F.hasExternalWeakLinkage())
    linkError("undefined symbol: " + describeUse(F));
}

void bindCalls(Module &M, const StringSet<> &EngineSymbols) {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.isDeclaration() && !Variable.hasExternalWeakLinkage() &&
        !Variable.use_empty())
      linkError("undefined symbol: " + describeUse(Variable));

  SmallVector<Function *> Declarations;
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration()) {
      // The device's own sin or memcpy must not stand in for the host's.
      if (!F.hasFnAttribute(LauncherAttribute))
        F.setName(F.getName() + ".device");
    } else if (F.use_empty()) {
      F.eraseFromParent();
    } else if (!EngineSymbols.contains(F.getName())) {
      Declarations.push_back(&F);
    }
  }
  for (Function *F : Declarations)
    bind(*F, EngineSymbols);
}

} // namespace xteam::sim
