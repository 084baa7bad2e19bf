// Replaces the functions with which the compiler's reduction calls move items
// between threads. LLVM 22's overrun items whose size is no multiple of four,
// lose their last bytes, claim alignments that the items lack, leave Fortran
// descriptors blank, and fix the wave size. Ours pack the items into words,
// which the runtime moves.

#include "kmpc/Fortran.h"
#include "kmpc/Kernel.h"
#include "kmpc/Reductions.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

namespace {

struct Item {
  uint64_t Bytes;
  /// What the program's own copy is sure to have.
  Align Known;
  /// If set, the list points to such a descriptor of the item.
  Type *Descriptor;
  uint64_t Offset = 0;

  /// The IR does not show `alignas`, but the size is a multiple of it.
  Align wanted() const { return commonAlignment(Align(256), Bytes); }
};

class HelperBuilder {
public:
  HelperBuilder(Function &Combiner, ArrayRef<Item> Listed)
      : Combiner(Combiner), B(Combiner.getContext()), Items(Listed) {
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
    Function *F = start("shuffle", {pointer(), B.getInt1Ty(), integer()});
    Value *Words = packedCopy(F->getArg(0));
    Value *Other = listOf(Words, F->getArg(0));
    callRuntime(B, Runtime::ShuffleItems,
                {Words, B.getInt32(words()), F->getArg(2)});
    auto *Combine = BasicBlock::Create(F->getContext(), "combine", F);
    auto *Done = BasicBlock::Create(F->getContext(), "done", F);
    B.CreateCondBr(F->getArg(1), Combine, Done);
    B.SetInsertPoint(Combine);
    B.CreateCall(&Combiner, {F->getArg(0), Other});
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
    return finish();
  }

  /// (list, waves)
  Function *gather() {
    Function *F = start("gather", {pointer(), integer()});
    Value *Words = packedCopy(F->getArg(0));
    callRuntime(B, Runtime::GatherItems,
                {Words, B.getInt32(words()), F->getArg(1)});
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
    B.CreateMemCpy(Words, PackAlign, record(F), recordAlign(), Bytes);
    B.CreateCall(&Combiner, {F->getArg(2), listOf(Words, F->getArg(2))});
    return finish();
  }

  uint64_t recordBytes() const { return Bytes; }

private:
  uint64_t words() const { return divideCeil(Bytes, 4); }
  Align recordAlign() const { return commonAlignment(Align(16), Bytes); }

  Type *pointer() { return B.getPtrTy(); }
  Type *integer() { return B.getInt32Ty(); }

  Function *start(StringRef Role, ArrayRef<Type *> Parameters) {
    auto *Type = FunctionType::get(B.getVoidTy(), Parameters, false);
    B.SetInsertPoint(addFunctionLike(Combiner, Type, "xteam.items." + Role));
    Function *F = B.GetInsertBlock()->getParent();
    F->addFnAttr(Bytes > policy::MaxInlinedHelperBytes
                     ? Attribute::NoInline
                     : Attribute::AlwaysInline);
    return F;
  }

  Function *finish() { return B.CreateRetVoid()->getFunction(); }

  Value *local(Type *T, Align A) {
    AllocaInst *Local = B.CreateAlloca(T);
    Local->setAlignment(A);
    return B.CreateAddrSpaceCast(Local, B.getPtrTy());
  }

  Value *at(Value *Pack, uint64_t Offset) {
    return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Pack, Offset);
  }

  Value *entry(Value *List, unsigned Index) {
    return B.CreateConstInBoundsGEP1_32(B.getPtrTy(), List, Index);
  }

  Value *record(Function *F) {
    return B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Bytes),
                               F->getArg(0), F->getArg(1));
  }

  Value *newPack() {
    return local(ArrayType::get(B.getInt32Ty(), words()), PackAlign);
  }

  Value *packedCopy(Value *List) {
    Value *Pack = newPack();
    copy(List, Pack, PackAlign, ToPack);
    return Pack;
  }

  Value *load(Value *Address) { return B.CreateLoad(B.getPtrTy(), Address); }

  /// A list of the items in `Pack`, with descriptors like those in `Model`.
  Value *listOf(Value *Pack, Value *Model) {
    Value *List = local(ArrayType::get(B.getPtrTy(), Items.size()), Align(8));
    for (auto [Index, I] : enumerate(Items)) {
      Value *Entry = at(Pack, I.Offset);
      if (I.Descriptor) {
        Value *Copy = local(I.Descriptor, Align(8));
        B.CreateMemCpy(Copy, Align(8), load(entry(Model, Index)), Align(8),
                       Combiner.getDataLayout().getTypeAllocSize(I.Descriptor));
        B.CreateStore(Entry, Copy);
        Entry = Copy;
      }
      B.CreateStore(Entry, entry(List, Index));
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
        B.CreateMemCpy(at(Pack, I.Offset), Packed, Own, I.Known, I.Bytes);
      else
        B.CreateMemCpy(Own, I.Known, at(Pack, I.Offset), Packed, I.Bytes);
    }
  }

  Function &Combiner;
  IRBuilder<> B;
  SmallVector<Item> Items;
  uint64_t Bytes = 0;
  Align PackAlign;
};

} // namespace

static bool holdsPointer(Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointer);
}

/// Flang would reduce only one element of an array whose size it does not know.
static bool hasRuntimeLength(kmpc::ReduceCall::ItemType Of) {
  return Of.Descriptor && kmpc::describesArray(Of.Descriptor) &&
         !Of.Data->isArrayTy();
}

/// An object with a pointer may point into itself or own memory, and then its
/// bytes cannot move. This has each thread in turn run the code that follows
/// the call, which combines its own copy into the original.
static void combineInTurns(CallInst &Reduce) {
  BasicBlock *Before = Reduce.getParent();
  BasicBlock *Head = Before->splitBasicBlock(&Reduce, "combine.turn");
  BasicBlock *Latch = Head->getTerminator()->getSuccessor(1);
  BasicBlock *After = Latch->splitBasicBlock(Latch->begin(), "combine.done");

  IRBuilder<> B(&Reduce);
  PHINode *Turn = B.CreatePHI(Reduce.getType(), 2, "turn");
  Reduce.replaceAllUsesWith(callRuntime(B, Runtime::IsThread, Turn));
  Latch->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Latch);
  Value *Next = callRuntime(B, Runtime::PassTurn, Turn);
  B.CreateCondBr(B.CreateIsNotNull(Next), Head, After);
  Turn->addIncoming(B.getInt32(0), Before);
  Turn->addIncoming(Next, Latch);
  Reduce.eraseFromParent();
}

static void replaceHelpers(kmpc::ReduceCall Reduce) {
  using enum kmpc::ReduceCall::Helper;
  Function *Combiner = Reduce.combiner();
  if (!Combiner)
    return;
  const auto Types = Reduce.itemTypes();
  if (any_of(Types, hasRuntimeLength)) {
    Reduce->getContext().diagnose(DiagnosticInfoUnsupported(
        *Reduce->getFunction(),
        "a reduction item on a GPU cannot have a run-time length; reduce an "
        "array of constant size that is large enough",
        Reduce->getDebugLoc()));
    return;
  }
  // Across teams the original is mapped, so its bytes have moved already.
  if (!Reduce.spansTeams() &&
      any_of(Types, [](const auto &Of) { return holdsPointer(Of.Data); })) {
    combineInTurns(*Reduce.Call);
    return;
  }

  const DataLayout &DL = Reduce->getDataLayout();
  SmallVector<Item> Items;
  for (auto [Data, Descriptor] : Types)
    Items.push_back(
        {DL.getTypeAllocSize(Data), DL.getABITypeAlign(Data), Descriptor});
  HelperBuilder Build(*Combiner, Items);
  const auto Replace = [&](kmpc::ReduceCall::Helper Which, Constant *New) {
    auto *Old = cast<Function>(Reduce.helper(Which));
    Reduce.helper(Which).set(New);
    if (Old->use_empty())
      Old->eraseFromParent();
  };
  Replace(Shuffle, Build.shuffle());
  Replace(Gather, Build.gather());
  if (!Reduce.spansTeams())
    return;

  Replace(StoreRecord, Build.copyRecord(HelperBuilder::ToPack));
  // The runtime never combines into a record.
  Replace(CombineIntoRecord, Constant::getNullValue(Combiner->getType()));
  Replace(LoadRecord, Build.copyRecord(HelperBuilder::FromPack));
  Replace(CombineWithRecord, Build.combineRecord());
  // Flang counts only a pointer for an array.
  constexpr auto RecordBytes = &abi::KernelEnvironment::ReductionRecordBytes;
  if (const auto Environment =
          kmpc::KernelEnvironment::around(*Reduce->getFunction()))
    Environment->set(
        RecordBytes,
        std::max<int64_t>(Environment->get(RecordBytes), Build.recordBytes()));
}

void replaceReductionHelpers(Module &M) {
  for (const kmpc::ReduceCall Reduce : kmpc::ReduceCall::in(M))
    replaceHelpers(Reduce);
}

} // namespace xteam::workarounds
