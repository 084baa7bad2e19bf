// With debug information, clang can give one block of 8 bytes both to a pointer
// that it has globalised and to the private copy of a section reduced through
// that pointer. This parts them.

#include "repair/Repair.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

/// `Bytes` is at least the size of the section.
static bool part(CallInst &Block, Value *Bytes) {
  // The pointer is stored once, at the start. It is read to find the section,
  // and the section's offset.
  auto *Saved = dyn_cast<StoreInst>(Block.getNextNode());
  SmallVector<LoadInst *> Reads;
  for (User *U : Block.users())
    if (auto *Load = dyn_cast<LoadInst>(U);
        Load && Load->getType()->isPointerTy())
      Reads.push_back(Load);
  if (!Saved || Saved->getPointerOperand() != &Block ||
      none_of(Reads, [](LoadInst *Read) {
        return any_of(Read->users(), IsaPred<PtrToIntInst>);
      }))
    return false;

  for (LoadInst *Read : Reads) {
    Read->replaceAllUsesWith(Saved->getValueOperand());
    Read->eraseFromParent();
  }
  Saved->eraseFromParent();
  Block.setArgOperand(0, Bytes);
  for (CallInst *Release : callsTo(*Block.getFunction(), "__kmpc_free_shared"))
    if (Release->getArgOperand(0) == &Block)
      Release->setArgOperand(1, Bytes);
  return true;
}

/// The list of items follows the argument that bounds their size.
static bool partAll(Module &M, StringRef Reduction, unsigned BytesArgument) {
  bool Changed = false;
  for (CallInst *Reduce : allCallsTo(M, Reduction))
    for (StoreInst *Store : storesIntoList(*Reduce, BytesArgument + 1))
      if (auto *Block = dyn_cast<CallInst>(Store->getValueOperand()))
        if (calleeName(*Block) == "__kmpc_alloc_shared")
          Changed |= part(*Block, Reduce->getArgOperand(BytesArgument));
  return Changed;
}

bool repair::partSectionBases(Module &M) {
  bool Changed = partAll(M, "__kmpc_nvptx_parallel_reduce_nowait_v2", 1);
  Changed |= partAll(M, "__kmpc_nvptx_teams_reduce_nowait_v2", 3);
  return Changed;
}
