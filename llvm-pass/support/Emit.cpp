#include "support/Emit.h"

#include "support/Memory.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace xteam {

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

Instruction *emitWhile(IRBuilderBase &B, function_ref<Value *()> Test,
                       function_ref<void()> Body) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Header = B.GetInsertBlock()->splitBasicBlock(After);
  B.SetInsertPoint(After);
  enterIf(B, Test());
  Instruction *Backedge = &*B.GetInsertPoint();
  Backedge->setSuccessor(0, Header);
  Body();
  B.SetInsertPoint(After);
  return Backedge;
}

Instruction *startOf(Function &F) {
  return &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

AllocaInst *createStackSlot(Function &F, Type *Stored) {
  return IRBuilder<>(&F.getEntryBlock(), F.getEntryBlock().begin())
      .CreateAlloca(Stored);
}

AllocaInst *createStackSlot(Function &F, uint64_t Bytes, Align Alignment) {
  AllocaInst *Slot = createStackSlot(
      F, ArrayType::get(Type::getInt8Ty(F.getContext()), Bytes));
  Slot->setAlignment(Alignment);
  return Slot;
}

GlobalVariable *createSharedVariable(Module &M, Type *Stored, Align Alignment,
                                     const Twine &Name) {
  const bool IsDynamic = Stored->isEmptyTy();
  auto *Variable = new GlobalVariable(
      M, Stored, /*isConstant=*/false,
      IsDynamic ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
      IsDynamic ? nullptr : PoisonValue::get(Stored), Name, nullptr,
      GlobalValue::NotThreadLocal, SharedAddressSpace);
  Variable->setAlignment(Alignment);
  return Variable;
}

Value *offsetBy(IRBuilderBase &B, Value *Pointer, int64_t Bytes) {
  return B.CreatePtrAdd(Pointer, B.getInt64(Bytes));
}

Function *createFunction(Function &Model, FunctionType *Type,
                         const Twine &Name) {
  Function *F = Function::Create(Type, GlobalValue::InternalLinkage, Name,
                                 Model.getParent());
  for (StringRef Setting : {"target-cpu", "target-features", "denormal-fp-math",
                            "denormal-fp-math-f32"})
    if (Model.hasFnAttribute(Setting))
      F->addFnAttr(Model.getFnAttribute(Setting));
  F->setDoesNotThrow();
  F->setConvergent();
  return F;
}

Function *createCallback(Function &Model, const Twine &Name) {
  IRBuilder<> B(Model.getContext());
  Function *Callback = createFunction(
      Model,
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
      Name);
  Callback->addFnAttr(Attribute::AlwaysInline);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Callback));
  B.CreateRetVoid();
  return Callback;
}

BasicBlock *addFunctionLike(Function &Model, FunctionType *Type,
                            const Twine &Name) {
  Function *F = createFunction(Model, Type, Name);
  for (Attribute Setting : Model.getAttributes().getFnAttrs())
    if (Setting.isStringAttribute() && Setting.getKindAsString() != "kernel")
      F->addFnAttr(Setting);
  return BasicBlock::Create(F->getContext(), "entry", F);
}

} // namespace xteam
