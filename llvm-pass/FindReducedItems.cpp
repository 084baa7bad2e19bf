#include "FindReducedItems.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <map>
#include <set>

using namespace llvm;

namespace xteam {
namespace {

constexpr StringLiteral AttributeName = "xteam-reduced-items";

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
  return I && (isa<AllocaInst>(I) || calleeName(*I) == "__kmpc_alloc_shared");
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
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(V, Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects)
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
    // A region's first two parameters are thread numbers.
    constexpr int64_t FirstCapture = 2, PointerBytes = 8;
    const int64_t Position = Parameter.getArgNo();
    Places Found;
    for (Use &Named : Parameter.getParent()->uses()) {
      auto *Call = dyn_cast<CallBase>(Named.getUser());
      if (Call && Call->isCallee(&Named) && Position < Call->arg_size())
        Found.merge(pointees(Call->getArgOperand(Position)));
      else if (Call && calleeName(*Call) == "__kmpc_parallel_60")
        Found.merge(loadedFrom(Call->getArgOperand(CapturesArgument),
                               (Position - FirstCapture) * PointerBytes));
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

/// What may be written by the code that runs if a reduction call returns 1,
/// which combines the result into the original items.
SmallVector<Value *> combinedInto(CallInst &Reduce, const DominatorTree &DT) {
  SmallVector<Value *> Written;
  auto *Branch = dyn_cast<BranchInst>(Reduce.getParent()->getTerminator());
  if (!Branch || !Branch->isConditional())
    return Written;
  SmallVector<BasicBlock *> Blocks;
  DT.getDescendants(Branch->getSuccessor(0), Blocks);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Written.push_back(Store->getPointerOperand());
      else if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
        Written.push_back(Copy->getRawDest());
      else if (auto *Call = dyn_cast<CallBase>(&I))
        append_range(Written, Call->args());
    }
  return Written;
}

void note(Function &Kernel, abi::ReducedItems Items) {
  Kernel.addFnAttr(AttributeName, std::to_string(reducedItems(Kernel) | Items));
}

void noteInKernelsThatReach(Function &Reducer, abi::ReducedItems Items) {
  SmallSetVector<Function *, 8> Callers;
  Callers.insert(&Reducer);
  for (size_t Index = 0; Index < Callers.size(); ++Index) {
    if (Callers[Index]->hasKernelCallingConv())
      note(*Callers[Index], Items);
    for (User *U : Callers[Index]->users())
      if (auto *I = dyn_cast<Instruction>(U))
        Callers.insert(I->getFunction());
  }
}

void noteItem(Function &Reducer, Place Item) {
  const abi::ReducedItems Behind =
      Item.IsBehindPointer ? abi::ItemBehindPointer : 0;
  // The first argument is libomptarget's own.
  if (auto *Parameter = dyn_cast<Argument>(Item.Object);
      Parameter && Parameter->getArgNo() != 0)
    note(*Parameter->getParent(),
         abi::itemInArgument(Parameter->getArgNo() - 1) | Behind);
  // One without a value lives in a team's shared memory.
  if (auto *Global = dyn_cast<GlobalVariable>(Item.Object);
      Global && !Global->isConstant() &&
      !(Global->hasInitializer() && isa<UndefValue>(Global->getInitializer())))
    noteInKernelsThatReach(Reducer, abi::ItemInGlobal | Behind);
}

} // namespace

abi::ReducedItems reducedItems(const Function &Kernel) {
  return Kernel.getFnAttributeAsParsedInteger(AttributeName);
}

PreservedAnalyses FindReducedItemsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isGPU())
    return PreservedAnalyses::all();
  Tracer Trace(M.getDataLayout());
  for (Function &F : M) {
    const SmallVector<CallInst *> Reductions = callsTo(F, "__kmpc_nvptx_");
    if (Reductions.empty())
      continue;
    const DominatorTree DT(F);
    for (CallInst *Reduce : Reductions)
      if (calleeName(*Reduce).ends_with("_reduce_nowait_v2"))
        for (Value *Written : combinedInto(*Reduce, DT))
          for (const Place Item : Trace.pointees(Written))
            noteItem(F, Item);
  }
  return PreservedAnalyses::all();
}

} // namespace xteam
