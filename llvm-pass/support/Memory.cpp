#include "support/Memory.h"

#include "support/Policy.h"
#include "llvm/Analysis/Utils/Local.h"

namespace xteam {

SmallVector<const Value *> objectsOf(const Value *Pointer) {
  constexpr unsigned NoLookupLimit = 0;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, NoLookupLimit);
  return Objects;
}

Value *objectOf(Value *Pointer) {
  const SmallVector<const Value *> Objects = objectsOf(Pointer);
  return Objects.size() == 1 ? const_cast<Value *>(Objects.front()) : nullptr;
}

std::optional<int64_t> constantOffset(const Value *Pointer, const Value *Object,
                                      const DataLayout &DL) {
  int64_t Offset = 0;
  if (GetPointerBaseWithConstantOffset(Pointer, Offset, DL) != Object)
    return std::nullopt;
  return Offset;
}

bool isIndexedFrom(const Value *Pointer, const Value *Object) {
  while (Pointer != Object &&
         isa<GetElementPtrInst, AddrSpaceCastInst>(Pointer))
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  return Pointer == Object;
}

Value *emitElementIndex(IRBuilderBase &B, Value *Pointer, const Value *Array,
                        uint64_t ElementBytes) {
  assert(isIndexedFrom(Pointer, Array) && "the pointer may lead elsewhere");
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Value *Offset = B.getInt32(0);
  for (; Pointer != Array; Pointer = cast<Instruction>(Pointer)->getOperand(0))
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer))
      Offset = B.CreateAdd(
          Offset, B.CreateTrunc(emitGEPOffset(&B, DL, Step), B.getInt32Ty()));
  return B.CreateUDiv(Offset, B.getInt32(ElementBytes));
}

SmallVector<AllocaInst *> fixedVariables(Function &F) {
  return filter_to_vector(allOf<AllocaInst>(F),
                          std::mem_fn(&AllocaInst::isStaticAlloca));
}

uint64_t bytesOf(const AllocaInst &Object) {
  return Object.getAllocationSize(Object.getDataLayout())->getFixedValue();
}

uint64_t maxVariableBytes(const Function &F) {
  const StringRef Processor = F.getFnAttribute("target-cpu").getValueAsString();
  return Processor.starts_with("gfx9") ? policy::MaxGfx9VariableBytes
                                       : policy::MaxVariableBytes;
}

} // namespace xteam
