// With debug information, clang can give one block of 8 bytes both to a pointer
// that it has globalised and to the private copy of a section reduced through
// that pointer. This parts them.

#include "kmpc/Reductions.h"
#include "kmpc/Variables.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// `Bytes` is at least the size of the section.
static void part(kmpc::GlobalisedVariable Block, Value *Bytes) {
  // The pointer is stored once, at the start. It is read to find the section,
  // and the section's offset.
  auto *Saved = dyn_cast<StoreInst>(Block->getNextNode());
  SmallVector<LoadInst *> Reads;
  for (User *U : Block->users())
    if (auto *Load = dyn_cast<LoadInst>(U);
        Load && Load->getType()->isPointerTy())
      Reads.push_back(Load);
  if (!Saved || Saved->getPointerOperand() != Block.Call ||
      none_of(Reads, [](LoadInst *Read) {
        return any_of(Read->users(), IsaPred<PtrToIntInst>);
      }))
    return;

  for (LoadInst *Read : Reads) {
    Read->replaceAllUsesWith(Saved->getValueOperand());
    Read->eraseFromParent();
  }
  Saved->eraseFromParent();
  Block.resize(Bytes);
}

void partSectionBases(Module &M) {
  for (const kmpc::ReduceCall Reduce : kmpc::ReduceCall::in(M))
    for (StoreInst *Store : kmpc::storesIntoList(Reduce.list()))
      if (const auto Block =
              kmpc::GlobalisedVariable::match(Store->getValueOperand()))
        part(*Block, Reduce.itemBytes());
}

} // namespace xteam::workarounds
