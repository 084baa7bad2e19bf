#include "fuse/model/Record.h"

#include "support/Accesses.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Simplify.h"
#include "llvm/IR/DebugInfo.h"

namespace xteam::fuse {

static Align alignmentOf(const AllocaInst &Variable) {
  return commonAlignment(Variable.getAlign(), bytesOf(Variable));
}

Record Record::ofAllBut(const Reduction &R, ArrayRef<AllocaInst *> LeftOut) {
  Record Layout{{}, 0, Align(abi::WordBytes)};
  for (AllocaInst *Variable : R.items()) {
    std::optional<Field> &Added = Layout.Fields.emplace_back();
    if (is_contained(LeftOut, Variable))
      continue;
    Layout.Alignment = std::max(Layout.Alignment, alignmentOf(*Variable));
    Added = {Variable, alignTo(Layout.Bytes, alignmentOf(*Variable))};
    Layout.Bytes = Added->Offset + bytesOf(*Variable);
  }
  Layout.Bytes = alignTo(Layout.Bytes, Layout.Alignment);
  return Layout;
}

Record Record::ofOne(const Reduction &R, unsigned Index) {
  AllocaInst *Variable = R.item(Index);
  Record Layout{{}, bytesOf(*Variable), alignmentOf(*Variable)};
  Layout.Fields.resize(R.numItems());
  Layout.Fields[Index] = {Variable, 0};
  return Layout;
}

static void copy(IRBuilderBase &B, const Record &Layout, Value *Packed,
                 bool ToItems) {
  for (const auto &Field : Layout.Fields) {
    if (!Field)
      continue;
    const auto [Variable, Offset] = *Field;
    Value *Place = offsetBy(B, Packed, Offset);
    const Align Known = std::min(Variable->getAlign(),
                                 commonAlignment(Layout.Alignment, Offset));
    B.CreateMemCpy(ToItems ? Variable : Place, Known,
                   ToItems ? Place : Variable, Known, bytesOf(*Variable));
  }
}

void Record::copyFromItems(IRBuilderBase &B, Value *Packed) const {
  copy(B, *this, Packed, /*ToItems=*/false);
}

void Record::copyToItems(IRBuilderBase &B, Value *Packed) const {
  copy(B, *this, Packed, /*ToItems=*/true);
}

Function *createCombiner(const Reduction &R, const Record &Layout) {
  Function *Combiner = createCallback(*R.Call->getFunction(), "xteam_combine");
  markAsHelper(*Combiner);
  IRBuilder<> B(&Combiner->getEntryBlock().front());

  // Items that are left out point here. Once the stores to it are dropped, all
  // code for them is dead.
  constexpr StringLiteral NowhereName = "xteam.nowhere";
  Value *Nowhere =
      callPlaceholder(B, NowhereName, abi::Effect::None, B.getPtrTy());
  // On copies of the records, a choice between two items' addresses becomes one
  // between their values.
  const bool UsesCopies = Layout.Bytes <= policy::MaxRegisterBytes;
  SmallVector<Value *, 2> Lists, Sides;
  for (Argument &Passed : Combiner->args()) {
    Value *Side = &Passed;
    if (UsesCopies) {
      Side = B.CreateAddrSpaceCast(
          createStackSlot(*Combiner, Layout.Bytes, Layout.Alignment),
          B.getPtrTy());
      B.CreateMemCpy(Side, Layout.Alignment, &Passed, Layout.Alignment,
                     Layout.Bytes);
    }
    Sides.push_back(Side);
    Value *List =
        createStackSlot(*Combiner, ArrayType::get(B.getPtrTy(), R.numItems()));
    for (auto [Index, Field] : enumerate(Layout.Fields))
      B.CreateStore(Field ? offsetBy(B, Side, Field->Offset) : Nowhere,
                    B.CreateConstGEP1_32(B.getPtrTy(), List, Index));
    Lists.push_back(B.CreateAddrSpaceCast(List, B.getPtrTy()));
  }
  B.CreateCall(R.combiner(), Lists);
  if (UsesCopies)
    B.CreateMemCpy(Combiner->getArg(0), Layout.Alignment, Sides.front(),
                   Layout.Alignment, Layout.Bytes);

  inlineCallees(*Combiner);
  // The callback has no subprogram for the inlined locations to belong to.
  stripDebugInfo(*Combiner);
  promoteVariables(*Combiner);
  for (CallInst *Left : callsNamed(*Combiner, NowhereName))
    for (const Access &A : accessesOf(Left).value_or(SmallVector<Access>()))
      if (A.Writes)
        A.User->eraseFromParent();
  simplify(*Combiner);
  if (UsesCopies)
    unrollShortLoops(*Combiner, [](const Loop &) { return true; });
  return Combiner;
}

} // namespace xteam::fuse
