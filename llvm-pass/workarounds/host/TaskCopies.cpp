// A firstprivate item takes its value when the target task is made. For one
// that is passed by address, clang puts the original's address in the task's
// map entries, so libomptarget reads it when the task runs. This copies the
// item to the end of the task, and points the entries there.

#include "kmpc/Offloading.h"
#include "kmpc/Outlined.h"
#include "kmpc/Tasks.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

namespace {

/// libomptarget aligns a copy on the device like the original, up to this.
constexpr uint64_t CopyAlignment = 16;

/// The lists from which the task gets its map entries.
struct Entries {
  Value *Bases, *Begins, *Sizes;
};

} // namespace

/// The launch is in a function that the task's routine calls.
static SmallVector<kmpc::TaskAllocation> findAllocations(kmpc::MapTypes Types) {
  SmallVector<kmpc::TaskAllocation> Found;
  for (User *Launch : Types.Table->users()) {
    auto *Store = dyn_cast<StoreInst>(Launch);
    if (!Store || !kmpc::isHostTaskBody(*Store->getFunction()))
      continue;
    for (User *Entry : Store->getFunction()->users())
      if (auto *Call = dyn_cast<CallBase>(Entry))
        for (Use &Routine : Call->getFunction()->uses())
          if (const auto Task = kmpc::TaskAllocation::match(Routine.getUser());
              Task && &Task->entry() == &Routine)
            Found.push_back(*Task);
  }
  return Found;
}

/// Clang declares the lists of bases, begins and mappers next to each other. It
/// copies the first two and the sizes into the task in turn, after any variable
/// of the same type. If the launch is in an ordinary task, it copies none.
static std::optional<Entries> findEntries(CallInst &Task, unsigned Count) {
  SmallVector<Value *> Sources;
  for (MemCpyInst *Copy : allOf<MemCpyInst>(*Task.getFunction()))
    if (getUnderlyingObject(Copy->getDest()) == &Task)
      Sources.push_back(Copy->getSource());
  const auto IsList = [&](Value *V) {
    auto *List = dyn_cast_or_null<AllocaInst>(V);
    return List &&
           List->getAllocatedType() == ArrayType::get(Task.getType(), Count);
  };
  for (ArrayRef Rest(Sources); Rest.size() >= 3; Rest = Rest.drop_back()) {
    const ArrayRef Lists = Rest.take_back(3);
    if (IsList(Lists[0]) && IsList(Lists[1]) && !IsList(Lists[2]) &&
        cast<Instruction>(Lists[0])->getNextNode() == Lists[1] &&
        IsList(cast<Instruction>(Lists[1])->getNextNode()))
      return Entries{Lists[0], Lists[1], Lists[2]};
  }
  return std::nullopt;
}

static void copyIntoTask(kmpc::TaskAllocation Allocation, const Entries &Lists,
                         kmpc::MapTypes Types, unsigned Entry) {
  CallInst &Task = *Allocation.Call;
  IRBuilder<> B(&Task);
  const auto At = [&](Value *List, unsigned Index) {
    return B.CreateConstInBoundsGEP1_32(B.getInt64Ty(), List, Index);
  };
  Value *Size = B.CreateLoad(B.getInt64Ty(), At(Lists.Sizes, Entry));
  Value *Used = Allocation.bytes();
  Allocation.bytes().set(
      B.CreateAdd(Used, B.CreateAdd(Size, B.getInt64(CopyAlignment))));

  B.SetInsertPoint(Task.getNextNode());
  Value *Last = B.CreatePtrAdd(B.CreatePtrAdd(&Task, Used),
                               B.getInt64(CopyAlignment - 1));
  Value *Copy = B.CreateIntrinsic(B.getPtrTy(), Intrinsic::ptrmask,
                                  {Last, B.getInt64(-CopyAlignment)});
  Value *Original = B.CreateLoad(B.getPtrTy(), At(Lists.Begins, Entry));
  B.CreateMemCpy(Copy, Align(CopyAlignment), Original, Align(1), Size);
  B.CreateStore(Copy, At(Lists.Begins, Entry));
  // The references that a lambda holds are entries with a base inside it.
  for (unsigned Other = Entry; Other < Types.size(); ++Other)
    if (Other == Entry || abi::parentOrdinal(Types[Other]) == Entry + 1) {
      Value *Slot = At(Lists.Bases, Other);
      Value *Offset = B.CreatePtrDiff(
          B.getInt8Ty(), B.CreateLoad(B.getPtrTy(), Slot), Original);
      B.CreateStore(B.CreatePtrAdd(Copy, Offset), Slot);
    }
}

void copyFirstprivatesIntoTasks(Module &M) {
  for (const kmpc::MapTypes Types : kmpc::MapTypes::in(M))
    for (const unsigned Entry : seq(Types.size())) {
      if (!Types.has(Entry, abi::MapPrivate | abi::MapTo))
        continue;
      for (const kmpc::TaskAllocation Task : findAllocations(Types))
        if (const auto Lists = findEntries(*Task.Call, Types.size()))
          copyIntoTask(Task, *Lists, Types, Entry);
    }
}

} // namespace xteam::workarounds
