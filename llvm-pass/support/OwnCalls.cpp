#include "support/OwnCalls.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace xteam {
namespace {

constexpr StringLiteral HelperAttribute = "xteam-helper";
constexpr StringLiteral MarkerAttribute = "xteam-marker";

template <class T> Type *typeOf(LLVMContext &Context) {
  if constexpr (std::is_void_v<T>)
    return Type::getVoidTy(Context);
  else if constexpr (std::is_pointer_v<T>)
    return PointerType::getUnqual(Context);
  else if constexpr (std::is_same_v<T, double>)
    return Type::getDoubleTy(Context);
  else
    return Type::getIntNTy(Context, CHAR_BIT * sizeof(T));
}

template <class Signature> struct Lowered;
template <class Result, class... Parameters>
struct Lowered<Result(Parameters...)> {
  static FunctionType *type(LLVMContext &Context) {
    return FunctionType::get(typeOf<Result>(Context),
                             {typeOf<Parameters>(Context)...},
                             /*isVarArg=*/false);
  }
};

struct RuntimeFunction {
  StringLiteral Name;
  abi::Effect Effects;
  FunctionType *(*Type)(LLVMContext &);
};

constexpr RuntimeFunction Functions[] = {
#define XTEAM_DEVICE_FUNCTION(Id, Name, Effects, ...)                          \
  {"__xteam_" #Name, abi::Effect::Effects, Lowered<abi::Id##Type>::type},
#define XTEAM_HOST_FUNCTION(Id, Name, ...) XTEAM_DEVICE_FUNCTION(Id, Name, Any)
#include "Runtime.def"
};

const RuntimeFunction &describe(Runtime Which) {
  return Functions[static_cast<size_t>(Which)];
}

void declareEffects(Function &F, abi::Effect Effects) {
  using enum abi::Effect;
  if (Effects == Any)
    return;
  F.setDoesNotThrow();
  F.setWillReturn();
  if (Effects == None || Effects == MayTrap)
    F.setDoesNotAccessMemory();
  if (Effects == None)
    F.setSpeculatable();
  if (Effects == ReadsArguments || Effects == Arguments)
    F.setOnlyAccessesArgMemory();
  if (Effects == ReadsArguments)
    F.setOnlyReadsMemory();
  if (Effects == Collective)
    F.setConvergent();
}

void markPointersNotCaptured(CallInst &Call) {
  for (Use &Arg : Call.args())
    if (Arg->getType()->isPointerTy())
      Call.addParamAttr(Call.getArgOperandNo(&Arg),
                        Attribute::getWithCaptureInfo(Call.getContext(),
                                                      CaptureInfo::none()));
}

Function &declareIn(IRBuilderBase &B, const Twine &Name, FunctionType *Type) {
  return *cast<Function>(B.GetInsertBlock()
                             ->getModule()
                             ->getOrInsertFunction(Name.str(), Type)
                             .getCallee());
}

} // namespace

Runtime identifyRuntime(const Function *F) {
  static const StringMap<Runtime> ByName = [] {
    StringMap<Runtime> All;
    for (auto [Index, Each] : enumerate(Functions))
      All[Each.Name] = static_cast<Runtime>(Index);
    return All;
  }();
  const auto Found = F ? ByName.find(F->getName()) : ByName.end();
  return Found != ByName.end() ? Found->second : Runtime::Other;
}

bool isCall(const Value *V, ArrayRef<Runtime> Any) {
  return is_contained(Any, identifyRuntime(calleeOf(V)));
}

SmallVector<CallInst *> callsTo(Function &Within, ArrayRef<Runtime> Any) {
  return findCalls(Within, [&](const Function &Callee) {
    return is_contained(Any, identifyRuntime(&Callee));
  });
}

Function &declare(Module &M, Runtime Which) {
  const RuntimeFunction &Listed = describe(Which);
  auto &F = *cast<Function>(
      M.getOrInsertFunction(Listed.Name, Listed.Type(M.getContext()))
          .getCallee());
  declareEffects(F, Listed.Effects);
  return F;
}

CallInst *callRuntime(IRBuilderBase &B, Runtime Which, ArrayRef<Value *> Args) {
  SmallVector<Value *> Passed(Args);
  for (Value *&Arg : Passed)
    if (Arg->getType()->isPointerTy())
      Arg = B.CreateAddrSpaceCast(Arg, B.getPtrTy());
  Function &Callee = declare(*B.GetInsertBlock()->getModule(), Which);
  assert(equal(map_range(Passed, std::mem_fn(&Value::getType)),
               Callee.getFunctionType()->params()) &&
         "the arguments differ from those in Runtime.def");

  CallInst *Call = B.CreateCall(&Callee, Passed);
  if (describe(Which).Effects != abi::Effect::Any)
    markPointersNotCaptured(*Call);
  // A call that can be inlined needs a location.
  if (DISubprogram *Within = Call->getFunction()->getSubprogram();
      Within && !Call->getDebugLoc())
    Call->setDebugLoc(DILocation::get(B.getContext(), 0, 0, Within));
  return Call;
}

void syncTeam(IRBuilderBase &B) {
  callRuntime(B, Runtime::GroupSync, B.getInt32(abi::WholeTeam));
}

CallInst *callPlaceholder(IRBuilderBase &B, const Twine &Name,
                          abi::Effect Effects, Type *Result,
                          ArrayRef<Value *> Args) {
  const auto Types = map_to_vector(Args, std::mem_fn(&Value::getType));
  Function &Callee =
      declareIn(B, Name, FunctionType::get(Result, Types, /*isVarArg=*/false));
  declareEffects(Callee, Effects);
  markAsHelper(Callee);
  return B.CreateCall(&Callee, Args);
}

void markAsHelper(Function &F) { F.addFnAttr(HelperAttribute); }

bool isOwnFunction(const Function &F) {
  return identifyRuntime(&F) != Runtime::Other ||
         F.hasFnAttribute(HelperAttribute);
}

bool isOwnCall(const Instruction &I) {
  const Function *Callee = calleeOf(&I);
  return Callee && isOwnFunction(*Callee);
}

bool isInlinedRuntime(const Function &F) {
  return (kmpc::isEntryPoint(F) || isOwnFunction(F)) &&
         F.hasFnAttribute(Attribute::AlwaysInline);
}

CallInst *callMarker(IRBuilderBase &B, const Twine &Name,
                     FunctionType *Signature, ArrayRef<Value *> Args) {
  Function &Marker = declareIn(B, Name, Signature);
  Marker.addFnAttr(MarkerAttribute);
  CallInst *Call = B.CreateCall(&Marker, Args);
  for (auto Kind : {Attribute::Convergent, Attribute::NoDuplicate,
                    Attribute::NoMerge, Attribute::NoUnwind})
    Call->addFnAttr(Kind);
  Call->setOnlyAccessesInaccessibleMemOrArgMem();
  markPointersNotCaptured(*Call);
  return Call;
}

bool isMarker(const Instruction &I) {
  const Function *Callee = calleeOf(&I);
  return Callee && Callee->hasFnAttribute(MarkerAttribute);
}

SmallVector<CallInst *> callsNamed(Function &Within, StringRef Name) {
  return findCalls(
      Within, [&](const Function &Callee) { return Callee.getName() == Name; });
}

} // namespace xteam
