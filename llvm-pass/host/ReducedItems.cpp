// Follows what the merge of each reduction writes back to the kernel's
// arguments and to globals. See openmp/abi/ReducedItems.h.

#include "host/Host.h"

#include "kmpc/Kernel.h"
#include "kmpc/Parallel.h"
#include "kmpc/Reductions.h"
#include "kmpc/Variables.h"
#include "support/CallGraph.h"
#include "support/Memory.h"
#include "support/PlanAttribute.h"

#include <map>
#include <set>

namespace xteam::host {

namespace {

/// A local, a global or a kernel's argument.
struct Place {
  Value *Object;
  std::optional<int64_t> Offset;
  /// The place is not in the object, but behind a pointer in it.
  bool IsBehindPointer = false;

  auto operator<=>(const Place &) const = default;
};
using Places = std::set<Place>;

std::optional<int64_t> sum(std::optional<int64_t> A, std::optional<int64_t> B) {
  return A && B ? std::optional(*A + *B) : std::nullopt;
}

bool isLocal(const Value *Object) {
  const auto *I = dyn_cast<Instruction>(Object);
  return I && kmpc::isVariable(*I);
}

/// Follows a pointer back through the locals, calls and parallel regions by
/// which the compiler hands a variable down from the kernel.
class Tracer {
public:
  /// Where `V` may point, or the pointers in it if it is an aggregate.
  Places pointees(Value *V) {
    Places Found;
    if (V->getType()->isAggregateType())
      return pointeesOfObject(V);
    if (!V->getType()->isPointerTy())
      return Found;
    for (const Value *Object : objectsOf(V))
      for (Place Each : pointeesOfObject(const_cast<Value *>(Object))) {
        Each.Offset = sum(Each.Offset, constantOffset(V, Object, Layout));
        Found.insert(Each);
      }
    return Found;
  }

  explicit Tracer(const DataLayout &Layout) : Layout(Layout) {}

private:
  /// Answers each question once. One that leads back to itself adds nothing.
  template <class Key>
  static Places remember(std::map<Key, Places> &Answers, const Key &Question,
                         function_ref<Places()> Answer) {
    auto [Known, IsNew] = Answers.try_emplace(Question);
    if (IsNew)
      Known->second = Answer();
    return Known->second;
  }

  Places pointeesOfObject(Value *Object) {
    auto *Parameter = dyn_cast<Argument>(Object);
    if (Parameter && !Parameter->getParent()->hasKernelCallingConv())
      return remember(Computed, Object, [&] { return passedAs(*Parameter); });
    if (Parameter || isLocal(Object) || isa<GlobalVariable>(Object))
      return {{Object, 0}};
    if (auto *Load = dyn_cast<LoadInst>(Object))
      return loadedFrom(Load->getPointerOperand(),
                        Load->getType()->isPointerTy() ? std::optional(0)
                                                       : std::nullopt);
    auto *Other = dyn_cast<Instruction>(Object);
    if (!Other)
      return {};
    return remember(Computed, Object, [&] {
      Places Found;
      for (Value *Operand : Other->operands())
        Found.merge(pointees(Operand));
      return Found;
    });
  }

  Places passedAs(Argument &Parameter) {
    using kmpc::ParallelCall;
    const int64_t Position = Parameter.getArgNo();
    Places Found;
    for (Use &Named : Parameter.getParent()->uses()) {
      auto *Call = dyn_cast<CallBase>(Named.getUser());
      if (Call && Call->isCallee(&Named) && Position < Call->arg_size())
        Found.merge(pointees(Call->getArgOperand(Position)));
      else if (const auto Open = ParallelCall::match(Named.getUser()))
        Found.merge(loadedFrom(Open->captures(),
                               (Position - ParallelCall::FirstCapture) *
                                   ParallelCall::CaptureBytes));
    }
    return Found;
  }

  /// The pointees of the pointer at `Offset` from `Address`.
  Places loadedFrom(Value *Address, std::optional<int64_t> Offset) {
    Places Found;
    for (Place Holder : pointees(Address)) {
      Holder.Offset = sum(Holder.Offset, Offset);
      if (isLocal(Holder.Object))
        Found.merge(remember(Stored, Holder, [&] { return storedIn(Holder); }));
      else
        Found.insert({Holder.Object, std::nullopt, /*IsBehindPointer=*/true});
    }
    return Found;
  }

  Places storedIn(Place Local) {
    Places Found;
    SmallVector<Value *> Addresses = {Local.Object};
    while (!Addresses.empty()) {
      Value *Address = Addresses.pop_back_val();
      const auto Start = constantOffset(Address, Local.Object, Layout);
      const auto Within =
          Start ? sum(Local.Offset, -*Start) : std::optional<int64_t>();
      for (User *U : Address->users()) {
        if (isa<GetElementPtrInst, AddrSpaceCastInst>(U))
          Addresses.push_back(U);
        if (Within < 0 && Within)
          continue;
        if (auto *Store = dyn_cast<StoreInst>(U);
            Store && Store->getPointerOperand() == Address &&
            (Within.value_or(0) == 0 ||
             getLoadStoreType(Store)->isAggregateType()))
          Found.merge(pointees(Store->getValueOperand()));
        if (auto *Copy = dyn_cast<MemTransferInst>(U);
            Copy && Copy->getRawDest() == Address)
          Found.merge(loadedFrom(Copy->getRawSource(), Within));
      }
    }
    return Found;
  }

  const DataLayout &Layout;
  std::map<Value *, Places> Computed;
  std::map<Place, Places> Stored;
};

/// What the merge into the original items may write.
SmallVector<Value *> combinedInto(kmpc::ReduceCall Reduce,
                                  const DominatorTree &DT) {
  SmallVector<Value *> Written;
  BranchInst *Branch = Reduce.mergeBranch();
  if (!Branch)
    return Written;
  SmallVector<BasicBlock *> Blocks;
  DT.getDescendants(Branch->getSuccessor(0), Blocks);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Written.push_back(Store->getPointerOperand());
      else if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
        Written.push_back(Copy->getRawDest());
      else if (auto *Call = dyn_cast<CallBase>(&I))
        append_range(Written, Call->args());
  return Written;
}

void noteItem(Function &Reducer, Place Item) {
  const abi::ReducedItems Behind =
      Item.IsBehindPointer ? abi::ItemBehindPointer : 0;
  if (auto *Parameter = dyn_cast<Argument>(Item.Object))
    if (const auto Position = kmpc::positionOf(*Parameter))
      addReducedItems(*Parameter->getParent(),
                      abi::itemInArgument(*Position) | Behind);
  // One without a value lives in a team's shared memory.
  if (auto *Global = dyn_cast<GlobalVariable>(Item.Object);
      Global && !Global->isConstant() &&
      !(Global->hasInitializer() && isa<UndefValue>(Global->getInitializer())))
    for (Function *User : findUsers(Reducer))
      if (User->hasKernelCallingConv())
        addReducedItems(*User, abi::ItemInGlobal | Behind);
}

} // namespace

void noteReducedItems(Module &M) {
  Tracer Trace(M.getDataLayout());
  for (Function &F : M) {
    const auto Reductions = kmpc::ReduceCall::in(F);
    if (Reductions.empty())
      continue;
    const DominatorTree DT(F);
    for (const kmpc::ReduceCall Reduce : Reductions)
      for (Value *Written : combinedInto(Reduce, DT))
        for (const Place Item : Trace.pointees(Written))
          noteItem(F, Item);
  }
}

} // namespace xteam::host
