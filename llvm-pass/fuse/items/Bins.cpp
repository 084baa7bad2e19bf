#include "fuse/items/Bins.h"

#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {

static abi::BinOperation operationOf(RecurKind Operator) {
  switch (Operator) {
  case RecurKind::Add:
    return abi::BinOperation::Add;
  case RecurKind::And:
  case RecurKind::Or:
    return abi::BinOperation::Or;
  case RecurKind::Xor:
    return abi::BinOperation::Xor;
  default:
    return abi::BinOperation::UnsignedMax;
  }
}

/// Calls a function whose first arguments describe the bins.
static Value *callOn(IRBuilderBase &B, const Bins &All, Runtime Which,
                     ArrayRef<Value *> Rest = {}) {
  const Item &Of = All.Of;
  SmallVector<Value *> Args{All.Shared ? All.Shared : All.Global, All.Global,
                            Of.Count, B.getInt32(Of.Copies),
                            All.SharedPart ? All.SharedPart : B.getInt32(0)};
  if (Of.isExactSum())
    Args.append({B.getInt32(Of.digits().First), B.getInt32(Of.digits().Count)});
  else
    Args.append({B.getInt32(Of.wordsPerBin()),
                 B.getInt32(static_cast<uint32_t>(operationOf(Of.Operator)))});
  append_range(Args, Rest);
  return callRuntime(B, Which, Args);
}

/// Turns the bits of a float into an integer of the same order, and back.
static Value *reorderBits(IRBuilderBase &B, Value *Bits) {
  return B.CreateXor(
      Bits,
      B.CreateLShr(
          B.CreateAShr(Bits, Bits->getType()->getIntegerBitWidth() - 1), 1));
}

static Value *rankOf(IRBuilderBase &B, Value *Float) {
  return reorderBits(
      B, B.CreateBitCast(
             Float, B.getIntNTy(Float->getType()->getPrimitiveSizeInBits())));
}

/// Empty bins are zero. So all but exact sums hold a code for their value,
/// which is zero for the identity. For a float it is the distance from there.
static Value *encode(IRBuilderBase &B, const Item &Of, Value *V) {
  if (Of.Element->isIntegerTy())
    return B.CreateXor(V, Of.Identity);
  Value *Low = rankOf(B, Of.Identity), *High = rankOf(B, V);
  if (Of.Operator == RecurKind::FMin)
    std::swap(Low, High);
  // The two zeros tie as numbers but not as ranks, so a value may rank on the
  // wrong side of the identity.
  return B.CreateSub(B.CreateBinaryIntrinsic(Intrinsic::smax, High, Low), Low);
}

static Value *decode(IRBuilderBase &B, const Item &Of, Value *Code) {
  if (Of.Element->isIntegerTy())
    return B.CreateXor(Code, Of.Identity);
  Value *Distance = Of.Operator == RecurKind::FMax ? Code : B.CreateNeg(Code);
  return B.CreateBitCast(
      reorderBits(B, B.CreateAdd(rankOf(B, Of.Identity), Distance)),
      Of.Element);
}

void Bins::update(IRBuilderBase &B, Value *Index, Value *Operand) const {
  if (Of.isExactSum())
    callOn(B, *this, Runtime::SumBinUpdate,
           {Index, B.CreateFPExt(Operand, B.getDoubleTy())});
  else
    callOn(B, *this, Runtime::BinUpdate,
           {Index, B.CreateZExt(encode(B, Of, Operand), B.getInt64Ty())});
}

void Bins::merge(IRBuilderBase &B) const {
  callOn(B, *this,
         Of.isExactSum() ? Runtime::SumBinsMerge : Runtime::BinsMerge);
}

Value *Bins::take(IRBuilderBase &B, Value *Index) const {
  if (Of.isExactSum())
    return B.CreateFPTrunc(callOn(B, *this, Runtime::SumBinTake, Index),
                           Of.Element);
  Value *Total = callOn(B, *this, Runtime::BinTotal, Index);
  callOn(B, *this, Runtime::BinReset, Index);
  return decode(
      B, Of,
      B.CreateTrunc(Total, B.getIntNTy(Of.Element->getPrimitiveSizeInBits())));
}

/// Takes the bins' shared memory, and clears it.
static void setUpShared(const Kernel &K, IRBuilderBase &B, Bins &All) {
  const Item &Of = All.Of;
  Module &M = *K.F.getParent();
  const auto Create = [&](uint64_t Words, StringRef Name) {
    return createSharedVariable(M, ArrayType::get(B.getInt32Ty(), Words),
                                Align::Of<uint64_t>(), Name);
  };

  Value *UsedWords = nullptr;
  if (Of.Where == Storage::SharedBins) {
    All.Shared = Create(Of.sharedWords(), "xteam_bins");
    All.SharedPart = Of.isExactSum() ? B.getInt32(Of.Window) : Of.Count;
    UsedWords = B.getInt32(Of.sharedWords());
  } else {
    constexpr StringLiteral DynamicName = "xteam_dynamic_bins";
    All.Shared = M.getNamedGlobal(DynamicName);
    if (!All.Shared)
      All.Shared = Create(0, DynamicName);
    Value *GivenBytes = B.CreateTrunc(
        B.CreateLShr(K.argument(abi::Flags), abi::DynamicSharedShift),
        B.getInt32Ty());
    All.SharedPart = B.CreateBinaryIntrinsic(
        Intrinsic::umin, Of.Count,
        B.CreateUDiv(GivenBytes,
                     B.getInt32(Of.wordsPerBin() * abi::WordBytes)));
    UsedWords = B.CreateMul(All.SharedPart, B.getInt32(Of.wordsPerBin()));
  }
  callRuntime(B, Runtime::BinsClear, {All.Shared, UsedWords});
}

/// Makes a function (global bins, index, operand) that updates an exact sum.
static Function *outlineUpdate(Function &Model, Bins All) {
  IRBuilder<> B(Model.getContext());
  Function *Update = createFunction(
      Model,
      FunctionType::get(B.getVoidTy(),
                        {All.Global->getType(), B.getInt32Ty(), All.Of.Element},
                        /*isVarArg=*/false),
      "xteam_outlined_update");
  Update->addFnAttr(Attribute::NoInline);
  markAsHelper(*Update);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Update));
  All.Global = Update->getArg(0);
  All.update(B, Update->getArg(1), Update->getArg(2));
  B.CreateRetVoid();
  return Update;
}

static void redirectUpdates(Function &F, const Histogram &H, const Bins &All) {
  Function *Outlined =
      All.Of.isExactSum() && H.Updates.size() > policy::MaxInlinedSumUpdates
          ? outlineUpdate(F, All)
          : nullptr;
  for (const auto &[U, Copy] : H.Updates) {
    IRBuilder<> B(U.Store);
    Value *Index =
        emitElementIndex(B, U.Store->getPointerOperand(), Copy,
                         F.getDataLayout().getTypeStoreSize(H.Element));
    Value *Operand = U.applyTo(B, H.Identity);
    if (Outlined)
      B.CreateCall(Outlined, {All.Global, Index, Operand});
    else
      All.update(B, Index, Operand);
  }

  for (const auto &Entry : H.Updates)
    Entry.first.Store->eraseFromParent();
  for (Instruction *Initialiser : H.Initialisers)
    Initialiser->eraseFromParent();
  for (StoreInst *Merge : H.Merges)
    Merge->eraseFromParent();
}

/// Moves the arithmetic that computes `V` up to `Point`, if it comes later.
static void computeBefore(Value *V, Instruction *Point,
                          const DominatorTree &DT) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, Point))
    return;
  for (Value *Part : I->operands())
    computeBefore(Part, Point, DT);
  I->moveBefore(Point->getIterator());
}

Bins replaceByBins(const Kernel &K, const Item &Array, const Histogram &H,
                   const Reduction &Across, ZeroedScratch &Scratch) {
  assert(Array.isBins() && "the plan keeps this item in a record");
  computeBefore(H.OriginalBase, Across.Call, DominatorTree(K.F));
  IRBuilder<> B(startOf(K.F));
  Bins All{Array, Scratch.take(B, Array.globalWords() * abi::WordBytes)};
  if (Array.Where != Storage::GlobalBins)
    setUpShared(K, B, All);
  B.SetInsertPoint(Across.Call);
  All.Original = offsetBy(B, H.OriginalBase, H.OriginalOffset);
  redirectUpdates(K.F, H, All);
  return All;
}

} // namespace xteam::fuse
