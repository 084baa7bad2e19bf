#include "Kernel.h"

#include "Calls.h"
#include "FusedRuntime.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace xteam {

static constexpr Align ScratchAlignment = Align::Constant<16>();

static Function &copyWithExtraArguments(Function &Original) {
  LLVMContext &Context = Original.getContext();
  SmallVector<Type *> Types(Original.getFunctionType()->params());
  Types.append(abi::Flags, PointerType::getUnqual(Context));
  Types.append(1 + abi::MaxCarriedWords, Type::getInt64Ty(Context));
  Function *Copy = Function::Create(
      FunctionType::get(Original.getReturnType(), Types, /*isVarArg=*/false),
      Original.getLinkage(), Original.getName() + ".copy",
      Original.getParent());
  ValueToValueMapTy Map;
  for (auto [From, To] : zip(Original.args(), Copy->args())) {
    To.setName(From.getName());
    Map[&From] = &To;
  }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &Original, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  Copy->removeFnAttr(Attribute::OptimizeNone);
  Copy->removeFnAttr(Attribute::NoInline);
  Copy->setConvergent();
  return *Copy;
}

Kernel::Kernel(Function &Original, GlobalVariable &Environment)
    : Original(Original), Environment(Environment),
      F(copyWithExtraArguments(Original)) {
  argument(abi::ZeroedScratch)->setName("zeroed");
  argument(abi::TeamScratch)->setName("slots");
  argument(abi::Flags)->setName("flags");
  for (auto Scratch : {abi::ZeroedScratch, abi::TeamScratch})
    argument(Scratch)->addAttr(
        Attribute::getWithAlignment(F.getContext(), ScratchAlignment));
}

Kernel::~Kernel() { F.eraseFromParent(); }

Argument *Kernel::argument(abi::ExtraArgument Which) const {
  return F.getArg(F.arg_size() - abi::MaxCarriedWords - abi::NumExtraArguments +
                  Which);
}

Argument *Kernel::carriedWord(unsigned Index) const {
  return F.getArg(F.arg_size() - abi::MaxCarriedWords + Index);
}

Value *Kernel::hasFlag(IRBuilderBase &B, uint64_t Flag) const {
  return B.CreateIsNotNull(B.CreateAnd(argument(abi::Flags), Flag));
}

Value *Kernel::takeZeroedScratch(IRBuilderBase &B, uint64_t Bytes) {
  const uint64_t Offset = Plan.ZeroedBytes;
  Plan.ZeroedBytes += alignTo(Bytes, ScratchAlignment);
  return B.CreatePtrAdd(argument(abi::ZeroedScratch), B.getInt64(Offset));
}

Value *Kernel::groupWidth(IRBuilderBase &B) const {
  if (Plan.Shape == abi::LoopShape::Rows)
    return callRuntime(B, WidthName, Effect::Arguments, B.getInt32Ty(), {});
  return B.getInt32(Plan.Shape == abi::LoopShape::Flat ? 1 : abi::WholeTeam);
}

Value *leadsGroup(const Kernel &K, IRBuilderBase &B) {
  return B.CreateIsNull(callRuntime(B, "group_rank", Effect::None,
                                    B.getInt32Ty(), K.groupWidth(B)));
}

void syncGroupBefore(const Kernel &K, Instruction *I) {
  IRBuilder<> B(I);
  callRuntime(B, "group_sync", Effect::Collective, B.getVoidTy(),
              K.groupWidth(B));
}

Error refuse(const Twine &Reason) { return createStringError(Reason); }

static ConstantInt *fieldOf(const GlobalVariable &Environment,
                            EnvironmentField Field) {
  return cast<ConstantInt>(Environment.getInitializer()
                               ->getAggregateElement(0U)
                               ->getAggregateElement(Field));
}

int64_t readField(const GlobalVariable &Environment, EnvironmentField Field) {
  return fieldOf(Environment, Field)->getSExtValue();
}

void writeField(GlobalVariable &Environment, EnvironmentField Field,
                int64_t Value) {
  Environment.setInitializer(ConstantFoldInsertValueInstruction(
      Environment.getInitializer(),
      ConstantInt::get(fieldOf(Environment, Field)->getType(), Value),
      {0, Field}));
}

Instruction *enterIf(IRBuilderBase &B, Value *Condition) {
  Instruction *After = &*B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, After->getIterator(),
                                             /*Unreachable=*/false));
  return After;
}

std::pair<BasicBlock *, BasicBlock *> emitIfElse(IRBuilderBase &B,
                                                 Value *Condition,
                                                 function_ref<void()> Then,
                                                 function_ref<void()> Else) {
  Instruction *After = &*B.GetInsertPoint();
  Instruction *ThenEnd = nullptr, *ElseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, After->getIterator(), &ThenEnd,
                                &ElseEnd);
  B.SetInsertPoint(ThenEnd);
  Then();
  B.SetInsertPoint(ElseEnd);
  Else();
  B.SetInsertPoint(After);
  return {ThenEnd->getParent(), ElseEnd->getParent()};
}

Value *emitChoice(IRBuilderBase &B, Value *Condition,
                  function_ref<Value *()> Then, function_ref<Value *()> Else) {
  Value *IfTrue = nullptr, *IfFalse = nullptr;
  auto [ThenEnd, ElseEnd] = emitIfElse(
      B, Condition, [&] { IfTrue = Then(); }, [&] { IfFalse = Else(); });
  PHINode *Choice = B.CreatePHI(IfTrue->getType(), 2);
  Choice->addIncoming(IfTrue, ThenEnd);
  Choice->addIncoming(IfFalse, ElseEnd);
  return Choice;
}

AttrBuilder codeAttributes(const Function &F) {
  AttrBuilder Attributes(F.getContext());
  for (StringRef Name : {"target-cpu", "target-features", "denormal-fp-math",
                         "denormal-fp-math-f32"})
    if (F.hasFnAttribute(Name))
      Attributes.addAttribute(F.getFnAttribute(Name));
  Attributes.addAttribute(Attribute::NoUnwind);
  Attributes.addAttribute(Attribute::Convergent);
  return Attributes;
}

Function *createCallback(Function &Sibling, const Twine &Name) {
  LLVMContext &Context = Sibling.getContext();
  Type *Pointer = PointerType::getUnqual(Context);
  Function *Callback = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer}, false),
      GlobalValue::InternalLinkage, RuntimePrefix + Name, Sibling.getParent());
  Callback->addFnAttrs(codeAttributes(Sibling));
  Callback->addFnAttr(Attribute::AlwaysInline);
  ReturnInst::Create(Context, BasicBlock::Create(Context, "", Callback));
  return Callback;
}

} // namespace xteam
