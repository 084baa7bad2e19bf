#include "Record.h"

#include "Calls.h"
#include "Inlining.h"
#include "Kernel.h"
#include "Memory.h"
#include "Simplify.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;

namespace xteam {

static Align alignmentOf(const AllocaInst &Item) {
  return commonAlignment(Item.getAlign(), bytesOf(Item));
}

Record::Record(const Reduction &R) : Alignment(Align::Of<uint32_t>()) {
  for (unsigned I = 0; I < R.numItems(); ++I) {
    AllocaInst *Item = R.item(I);
    if (Item) {
      Alignment = std::max(Alignment, alignmentOf(*Item));
      Bytes = alignTo(Bytes, alignmentOf(*Item));
    }
    Fields.push_back({Item, Bytes});
    Bytes += Item ? bytesOf(*Item) : 0;
  }
  Bytes = alignTo(Bytes, Alignment);
}

Record::Record(const Reduction &R, unsigned Index)
    : Fields(R.numItems(), Field{}), Bytes(bytesOf(*R.item(Index))),
      Alignment(alignmentOf(*R.item(Index))) {
  Fields[Index].Item = R.item(Index);
}

void Record::copy(IRBuilderBase &B, Value *Packed, bool ToItems) const {
  for (const auto &[Item, Offset] : Fields) {
    if (!Item)
      continue;
    Value *Place = offsetBy(B, Packed, Offset);
    const Align Known =
        std::min(Item->getAlign(), commonAlignment(Alignment, Offset));
    B.CreateMemCpy(ToItems ? Item : Place, Known, ToItems ? Place : Item, Known,
                   bytesOf(*Item));
  }
}

Function *createCombiner(const Reduction &R, const Record &Layout) {
  Function *Combiner = createCallback(*R.Call->getFunction(), "combine");
  IRBuilder<> B(&Combiner->getEntryBlock().front());
  // Items that are left out point here, and what the combiner stores to it is
  // dropped.
  Value *Binned = callRuntime(B, "binned", Effect::None, B.getPtrTy(), {});
  SmallVector<Value *, 2> Lists, Sides;
  // On copies, a choice between the records becomes one between their values.
  const bool UsesCopies = Layout.Bytes <= MaxRegisterBytes;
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
    for (auto [Index, Entry] : enumerate(Layout.Fields))
      B.CreateStore(Entry.Item ? offsetBy(B, Side, Entry.Offset) : Binned,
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
  for (CallInst *Nowhere : callsTo(*Combiner, "__xteam_binned")) {
    for (const Access &A : accessesOf(Nowhere).value_or(SmallVector<Access>()))
      if (A.Writes)
        A.User->eraseFromParent();
  }
  simplify(*Combiner);
  if (UsesCopies)
    unrollShortLoops(*Combiner, [](const Loop &) { return true; });
  return Combiner;
}

} // namespace xteam
