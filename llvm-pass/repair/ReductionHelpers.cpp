// Replaces the functions with which the compiler's reduction calls move items
// between threads. LLVM 22's overrun items whose size is no multiple of four,
// lose their last bytes, claim alignments that the items lack, leave Fortran
// descriptors blank, and fix the wave size. Ours pack the items into words,
// which the runtime moves.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

namespace {

/// A helper for more bytes than this stays a call: it is used at every level of
/// the tree, and holds a copy of the items.
constexpr uint64_t MaxInlinedBytes = 16;

struct Item {
  uint64_t Bytes;
  /// What the program's own copy is sure to have.
  Align Known;
  /// If set, the list points to one of these, which starts with the item's
  /// address.
  Type *Descriptor;
  bool HoldsPointer;
  uint64_t Offset = 0;

  /// The IR does not show `alignas`, but the size is a multiple of it.
  Align wanted() const { return commonAlignment(Align(256), Bytes); }
};

class HelperBuilder {
public:
  HelperBuilder(Function &Combiner, ArrayRef<Item> Listed)
      : Combiner(Combiner), Builder(Combiner.getContext()), Items(Listed) {
    // In falling order of alignment, they need no padding.
    SmallVector<Item *> Sorted(make_pointer_range(Items));
    sort(Sorted, [](Item *A, Item *B) {
      return A->wanted() != B->wanted() ? A->wanted() > B->wanted() : A < B;
    });
    for (Item *I : Sorted) {
      I->Offset = Bytes;
      Bytes += I->Bytes;
    }
    PackAlign = std::max(Sorted.front()->wanted(), Align(4));
  }

  /// (list, combines, route)
  Function *shuffle() {
    Function *F = start("shuffle", {pointer(), Builder.getInt1Ty(), integer()});
    Value *Words = packedCopy(F->getArg(0));
    Value *Other = listOf(Words, F->getArg(0));
    callRuntime(Builder, "shuffle_items", Effect::Collective,
                Builder.getVoidTy(),
                {Words, Builder.getInt32(words()), F->getArg(2)});
    auto *Combine = BasicBlock::Create(F->getContext(), "combine", F);
    auto *Done = BasicBlock::Create(F->getContext(), "done", F);
    Builder.CreateCondBr(F->getArg(1), Combine, Done);
    Builder.SetInsertPoint(Combine);
    Builder.CreateCall(&Combiner, {F->getArg(0), Other});
    Builder.CreateBr(Done);
    Builder.SetInsertPoint(Done);
    return finish();
  }

  /// (list, waves)
  Function *gather() {
    Function *F = start("gather", {pointer(), integer()});
    Value *Words = packedCopy(F->getArg(0));
    callRuntime(Builder, "gather_items", Effect::Collective,
                Builder.getVoidTy(),
                {Words, Builder.getInt32(words()), F->getArg(1)});
    copy(F->getArg(0), Words, PackAlign, FromPack);
    return finish();
  }

  enum Direction { ToPack, FromPack };

  /// (records, index, list)
  Function *copyRecord(Direction Way) {
    Function *F = start(Way == ToPack ? "store" : "load",
                        {pointer(), integer(), pointer()});
    copy(F->getArg(2), record(F), recordAlign(), Way);
    return finish();
  }

  /// (records, index, list)
  Function *combineRecord() {
    Function *F = start("combine", {pointer(), integer(), pointer()});
    Value *Words = newPack();
    Builder.CreateMemCpy(Words, PackAlign, record(F), recordAlign(), Bytes);
    Builder.CreateCall(&Combiner, {F->getArg(2), listOf(Words, F->getArg(2))});
    return finish();
  }

  uint64_t recordBytes() const { return Bytes; }

private:
  uint64_t words() const { return divideCeil(Bytes, 4); }
  Align recordAlign() const { return commonAlignment(Align(16), Bytes); }

  Type *pointer() { return Builder.getPtrTy(); }
  Type *integer() { return Builder.getInt32Ty(); }

  Function *start(StringRef Role, ArrayRef<Type *> Parameters) {
    auto *Type = FunctionType::get(Builder.getVoidTy(), Parameters, false);
    Builder.SetInsertPoint(
        addFunctionLike(Combiner, Type, "xteam.items." + Role));
    Function *F = Builder.GetInsertBlock()->getParent();
    F->addFnAttr(Bytes > MaxInlinedBytes ? Attribute::NoInline
                                         : Attribute::AlwaysInline);
    return F;
  }

  Function *finish() { return Builder.CreateRetVoid()->getFunction(); }

  Value *local(Type *T, Align A) {
    AllocaInst *Local = Builder.CreateAlloca(T);
    Local->setAlignment(A);
    return Builder.CreateAddrSpaceCast(Local, Builder.getPtrTy());
  }

  Value *at(Value *Pack, uint64_t Offset) {
    return Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Pack,
                                              Offset);
  }

  Value *entry(Value *List, unsigned Index) {
    return Builder.CreateConstInBoundsGEP1_32(Builder.getPtrTy(), List, Index);
  }

  Value *record(Function *F) {
    return Builder.CreateInBoundsGEP(ArrayType::get(Builder.getInt8Ty(), Bytes),
                                     F->getArg(0), F->getArg(1));
  }

  Value *newPack() {
    return local(ArrayType::get(Builder.getInt32Ty(), words()), PackAlign);
  }

  Value *packedCopy(Value *List) {
    Value *Pack = newPack();
    copy(List, Pack, PackAlign, ToPack);
    return Pack;
  }

  Value *load(Value *Address) {
    return Builder.CreateLoad(Builder.getPtrTy(), Address);
  }

  /// A list of the items in `Pack`, with descriptors like those in `Model`.
  Value *listOf(Value *Pack, Value *Model) {
    Value *List =
        local(ArrayType::get(Builder.getPtrTy(), Items.size()), Align(8));
    for (auto [Index, I] : enumerate(Items)) {
      Value *Entry = at(Pack, I.Offset);
      if (I.Descriptor) {
        Value *Copy = local(I.Descriptor, Align(8));
        Builder.CreateMemCpy(
            Copy, Align(8), load(entry(Model, Index)), Align(8),
            Combiner.getDataLayout().getTypeAllocSize(I.Descriptor));
        Builder.CreateStore(Entry, Copy);
        Entry = Copy;
      }
      Builder.CreateStore(Entry, entry(List, Index));
    }
    return List;
  }

  void copy(Value *List, Value *Pack, Align Alignment, Direction Way) {
    for (auto [Index, I] : enumerate(Items)) {
      Value *Own = load(entry(List, Index));
      if (I.Descriptor)
        Own = load(Own);
      const Align Packed = commonAlignment(Alignment, I.Offset);
      if (Way == ToPack)
        Builder.CreateMemCpy(at(Pack, I.Offset), Packed, Own, I.Known, I.Bytes);
      else
        Builder.CreateMemCpy(Own, I.Known, at(Pack, I.Offset), Packed, I.Bytes);
    }
  }

  Function &Combiner;
  IRBuilder<> Builder;
  SmallVector<Item> Items;
  uint64_t Bytes = 0;
  Align PackAlign;
};

} // namespace

/// The shuffle helper's call to the combiner, which it passes its own list and
/// a list of what it received.
static CallInst *findCombinerCall(Function &Shuffle) {
  for (Instruction &I : instructions(Shuffle))
    if (calleeName(I).contains("reduction_func"))
      return cast<CallInst>(&I);
  return nullptr;
}

static bool holdsPointer(Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointer);
}

/// The items are the locals that the shuffle helper puts in the received list,
/// either directly or through a descriptor.
static SmallVector<Item> findItems(CallInst &Combine) {
  const DataLayout &Layout = Combine.getDataLayout();
  const Value *List = Combine.getArgOperand(1)->stripPointerCasts();
  SmallVector<Item> Items;
  Type *Described = nullptr;
  for (Instruction &I : instructions(Combine.getFunction())) {
    auto *Store = dyn_cast<StoreInst>(&I);
    auto *Local = Store ? dyn_cast<AllocaInst>(
                              Store->getValueOperand()->stripPointerCasts())
                        : nullptr;
    if (!Local)
      continue;
    Type *Stored = Local->getAllocatedType();
    if (Store->getPointerOperand()->stripInBoundsConstantOffsets() != List) {
      Described = Stored;
      continue;
    }
    Type *Data = Described ? Described : Stored;
    Items.push_back({Layout.getTypeAllocSize(Data),
                     Layout.getABITypeAlign(Data), Described ? Stored : nullptr,
                     holdsPointer(Data)});
    // An array's descriptor goes on with its bounds. Flang would reduce one
    // element of an array whose size it does not know.
    constexpr unsigned BoundsField = 7;
    auto *Fields = dyn_cast<StructType>(Stored);
    if (Described && !Described->isArrayTy() && Fields &&
        Fields->getNumElements() > BoundsField &&
        Fields->getElementType(BoundsField)->isArrayTy())
      Items.back().Bytes = 0;
    Described = nullptr;
  }
  return Items;
}

/// An object with a pointer may point into itself or own memory, and then its
/// bytes cannot move. This has each thread in turn run the code that follows
/// the call, which combines its own copy into the original.
static void combineInTurns(CallInst &Reduce) {
  BasicBlock *Before = Reduce.getParent();
  BasicBlock *Head = Before->splitBasicBlock(&Reduce, "combine.turn");
  BasicBlock *Latch = Head->getTerminator()->getSuccessor(1);
  BasicBlock *After = Latch->splitBasicBlock(Latch->begin(), "combine.done");

  IRBuilder<> Builder(&Reduce);
  PHINode *Turn = Builder.CreatePHI(Reduce.getType(), 2, "turn");
  Reduce.replaceAllUsesWith(callRuntime(
      Builder, "is_thread", Effect::Collective, Reduce.getType(), {Turn}));
  Latch->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Latch);
  Value *Next = callRuntime(Builder, "pass_turn", Effect::Collective,
                            Reduce.getType(), {Turn});
  Builder.CreateCondBr(Builder.CreateIsNotNull(Next), Head, After);
  Turn->addIncoming(Builder.getInt32(0), Before);
  Turn->addIncoming(Next, Latch);
  Reduce.eraseFromParent();
}

/// `First` is the position of the shuffle helper. The others follow it.
static bool replaceHelpers(CallInst &Reduce, unsigned First) {
  const auto Helper = [&](unsigned Index) {
    return dyn_cast<Function>(Reduce.getArgOperand(First + Index));
  };
  if (!Helper(0) || !Helper(0)->getName().starts_with("_omp_reduction_shuffle"))
    return false;
  CallInst *Combine = findCombinerCall(*Helper(0));
  if (!Combine)
    return false;
  const SmallVector<Item> Items = findItems(*Combine);
  if (any_of(Items, [](const Item &I) { return I.Descriptor && !I.Bytes; })) {
    Reduce.getContext().diagnose(DiagnosticInfoUnsupported(
        *Reduce.getFunction(),
        "a reduction item on a GPU cannot have a run-time length; reduce an "
        "array of constant size that is large enough",
        Reduce.getDebugLoc()));
    return false;
  }

  // Across teams the original is mapped, so its bytes have moved already.
  const bool SpansTeams = Reduce.arg_size() > First + 2;
  if (!SpansTeams &&
      any_of(Items, [](const Item &I) { return I.HoldsPointer; })) {
    combineInTurns(Reduce);
    return true;
  }

  HelperBuilder Build(*Combine->getCalledFunction(), Items);
  SmallVector<Constant *> New = {Build.shuffle(), Build.gather()};
  if (SpansTeams) {
    New.append({Build.copyRecord(HelperBuilder::ToPack),
                // The runtime never combines into a record.
                Constant::getNullValue(Helper(3)->getType()),
                Build.copyRecord(HelperBuilder::FromPack),
                Build.combineRecord()});
    // Flang counts only a pointer for an array.
    if (GlobalVariable *Environment = findEnvironment(*Reduce.getFunction()))
      writeField(*Environment, ReductionBytesField,
                 std::max<int64_t>(readField(*Environment, ReductionBytesField),
                                   Build.recordBytes()));
  }
  for (auto [Index, Replacement] : enumerate(New)) {
    Function *Old = Helper(Index);
    Reduce.setArgOperand(First + Index, Replacement);
    if (Old->use_empty())
      Old->eraseFromParent();
  }
  return true;
}

bool xteam::repair::replaceReductionHelpers(Module &M) {
  bool Changed = false;
  for (CallInst *Call : allCallsTo(M, "__kmpc_nvptx_parallel_reduce_nowait_v2"))
    Changed |= replaceHelpers(*Call, 3);
  for (CallInst *Call : allCallsTo(M, "__kmpc_nvptx_teams_reduce_nowait_v2"))
    Changed |= replaceHelpers(*Call, 5);
  return Changed;
}
