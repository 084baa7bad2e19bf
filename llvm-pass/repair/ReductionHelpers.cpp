// Replaces the functions with which the compiler's reduction calls move items
// between threads. LLVM 22's overrun items whose size is no multiple of four,
// lose their last bytes, claim alignments that the items lack, and fix the wave
// size. Ours pack the items into words, which the runtime moves.

#include "repair/Repair.h"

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
  uint64_t Offset = 0;

  /// The IR does not show `alignas`, but the size is a multiple of it.
  Align wanted() const { return commonAlignment(Align(256), Bytes); }
};

class HelperBuilder {
public:
  HelperBuilder(Function &Combiner, ArrayRef<Type *> Types)
      : Combiner(Combiner), Builder(Combiner.getContext()) {
    const DataLayout &Layout = Combiner.getDataLayout();
    for (Type *T : Types)
      Items.push_back({Layout.getTypeAllocSize(T), Layout.getABITypeAlign(T)});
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

  /// (list, is idle, offset, algorithm)
  Function *shuffle(FunctionType *Type) {
    Function *F = start(Type, "shuffle");
    Value *Words = packedCopy(F->getArg(0));
    Value *Other = listOf(Words);
    callRuntime(Builder, "shuffle_items", Effect::Collective,
                Builder.getVoidTy(),
                {Words, Builder.getInt32(words()),
                 Builder.CreateZExt(F->getArg(2), Builder.getInt32Ty())});
    auto *Combine = BasicBlock::Create(F->getContext(), "combine", F);
    auto *Done = BasicBlock::Create(F->getContext(), "done", F);
    Builder.CreateCondBr(Builder.CreateIsNull(F->getArg(1)), Combine, Done);
    Builder.SetInsertPoint(Combine);
    Builder.CreateCall(&Combiner, {F->getArg(0), Other});
    Builder.CreateBr(Done);
    Builder.SetInsertPoint(Done);
    return finish();
  }

  /// (list, waves)
  Function *gather(FunctionType *Type) {
    Function *F = start(Type, "gather");
    Value *Words = packedCopy(F->getArg(0));
    callRuntime(Builder, "gather_items", Effect::Collective,
                Builder.getVoidTy(),
                {Words, Builder.getInt32(words()), F->getArg(1)});
    copy(F->getArg(0), Words, PackAlign, FromPack);
    return finish();
  }

  enum Direction { ToPack, FromPack };

  /// (records, index, list)
  Function *copyRecord(FunctionType *Type, Direction Way) {
    Function *F = start(Type, Way == ToPack ? "store" : "load");
    copy(F->getArg(2), record(F), recordAlign(), Way);
    return finish();
  }

  /// (records, index, list)
  Function *combineRecord(FunctionType *Type) {
    Function *F = start(Type, "combine");
    Value *Words = newPack();
    Builder.CreateMemCpy(Words, PackAlign, record(F), recordAlign(), Bytes);
    Builder.CreateCall(&Combiner, {F->getArg(2), listOf(Words)});
    return finish();
  }

private:
  uint64_t words() const { return divideCeil(Bytes, 4); }
  Align recordAlign() const { return commonAlignment(Align(16), Bytes); }

  Function *start(FunctionType *Type, StringRef Role) {
    Builder.SetInsertPoint(
        addFunctionLike(Combiner, Type, "xteam.items." + Role));
    Function *F = Builder.GetInsertBlock()->getParent();
    if (Bytes > MaxInlinedBytes)
      F->addFnAttr(Attribute::NoInline);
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

  Value *listOf(Value *Pack) {
    Value *List =
        local(ArrayType::get(Builder.getPtrTy(), Items.size()), Align(8));
    for (auto [Index, I] : enumerate(Items))
      Builder.CreateStore(at(Pack, I.Offset), entry(List, Index));
    return List;
  }

  void copy(Value *List, Value *Pack, Align Alignment, Direction Way) {
    for (auto [Index, I] : enumerate(Items)) {
      Value *Own = Builder.CreateLoad(Builder.getPtrTy(), entry(List, Index));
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

/// The types of the locals that the shuffle helper puts in the received list.
/// Empty if one holds a pointer to another, as a Fortran descriptor does.
static SmallVector<Type *> findItemTypes(CallInst &Combine) {
  const Value *List = Combine.getArgOperand(1)->stripPointerCasts();
  SmallVector<Type *> Types;
  for (Instruction &I : instructions(Combine.getFunction())) {
    auto *Store = dyn_cast<StoreInst>(&I);
    auto *Local = Store ? dyn_cast<AllocaInst>(
                              Store->getValueOperand()->stripPointerCasts())
                        : nullptr;
    if (!Local)
      continue;
    if (Store->getPointerOperand()->stripInBoundsConstantOffsets() != List)
      return {};
    Types.push_back(Local->getAllocatedType());
  }
  return Types;
}

/// `First` is the position of the shuffle helper. The others follow it.
static bool replaceHelpers(CallInst &Reduce, unsigned First) {
  const auto Helper = [&](unsigned Index) {
    return dyn_cast<Function>(Reduce.getArgOperand(First + Index));
  };
  if (!Helper(0) || !Helper(0)->getName().starts_with("_omp_reduction_shuffle"))
    return false;
  CallInst *Combine = findCombinerCall(*Helper(0));
  const SmallVector<Type *> Types =
      Combine ? findItemTypes(*Combine) : SmallVector<Type *>();
  if (Types.empty())
    return false;

  HelperBuilder Build(*Combine->getCalledFunction(), Types);
  const auto Signature = [&](unsigned I) {
    return Helper(I)->getFunctionType();
  };
  SmallVector<Constant *> New = {Build.shuffle(Signature(0)),
                                 Build.gather(Signature(1))};
  if (Reduce.arg_size() > First + New.size())
    New.append({Build.copyRecord(Signature(2), HelperBuilder::ToPack),
                // The runtime never combines into a record.
                Constant::getNullValue(Helper(3)->getType()),
                Build.copyRecord(Signature(4), HelperBuilder::FromPack),
                Build.combineRecord(Signature(5))});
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
