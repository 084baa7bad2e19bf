#include "fuse/loops/Vectors.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {

using abi::WordBytes;
using policy::VectorBytes;

/// Loads `Count` words at any address, with aligned loads for all words but
/// one. The bytes before and after those make up the last.
static Value *loadUnalignedWords(IRBuilderBase &B, Value *Address,
                                 unsigned Count) {
  Type *Word = B.getInt32Ty();
  Value *After = B.CreateAnd(B.CreatePtrToInt(Address, Word), WordBytes - 1);
  Value *Before = B.CreateSub(B.getInt32(WordBytes), After);
  Value *Edge = B.getInt32(0);
  for (unsigned Byte = 0; Byte < WordBytes; ++Byte) {
    Value *Offset = B.CreateSelect(B.CreateICmpULT(B.getInt32(Byte), Before),
                                   B.getInt32(Byte),
                                   B.getInt32((Count - 1) * WordBytes + Byte));
    Value *Loaded =
        B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(Address, Offset));
    Edge = B.CreateOr(Edge, B.CreateShl(B.CreateZExt(Loaded, Word), 8 * Byte));
  }
  Value *Shift = B.CreateMul(After, B.getInt32(8));
  SmallVector<Value *> Ring{
      B.CreateIntrinsic(Intrinsic::fshl, Word, {Edge, Edge, Shift})};
  for (unsigned I = 0; I + 1 < Count; ++I)
    Ring.push_back(B.CreateLoad(
        Word, offsetBy(B, B.CreatePtrAdd(Address, Before), I * WordBytes)));
  Value *Words = PoisonValue::get(FixedVectorType::get(Word, Count));
  for (unsigned I = 0; I < Count; ++I)
    Words = B.CreateInsertElement(
        Words,
        B.CreateIntrinsic(Intrinsic::fshr, Word,
                          {Ring[(I + 1) % Count], Ring[I], Shift}),
        I);
  return Words;
}

/// Elements narrower than a word are cut out of whole words.
static void joinNarrowLoads(IRBuilderBase &B, ArrayRef<Instruction *> Loads,
                            Value *Address, bool IsAligned, unsigned Size) {
  const unsigned Bytes = Loads.size() * Size;
  Value *Words =
      IsAligned ? B.CreateAlignedLoad(
                      FixedVectorType::get(B.getInt32Ty(), Bytes / WordBytes),
                      Address, Align(Bytes))
                : loadUnalignedWords(B, Address, Bytes / WordBytes);
  for (auto [Position, Load] : enumerate(Loads)) {
    Value *Word = B.CreateExtractElement(Words, Position * Size / WordBytes);
    Value *Bits =
        B.CreateTrunc(B.CreateLShr(Word, Position * Size % WordBytes * 8),
                      B.getIntNTy(Size * 8));
    Load->replaceAllUsesWith(B.CreateBitCast(Bits, Load->getType()));
  }
}

static void joinAligned(IRBuilderBase &B, ArrayRef<Instruction *> Parts,
                        Value *Address, Align Whole) {
  auto *Vector =
      FixedVectorType::get(getLoadStoreType(Parts.front()), Parts.size());
  if (isa<LoadInst>(Parts.front())) {
    Value *All = B.CreateAlignedLoad(Vector, Address, Whole);
    for (auto [Position, Load] : enumerate(Parts))
      Load->replaceAllUsesWith(B.CreateExtractElement(All, Position));
    return;
  }
  Value *All = PoisonValue::get(Vector);
  for (auto [Position, Store] : enumerate(Parts))
    All = B.CreateInsertElement(All, Store->getOperand(0), Position);
  B.CreateAlignedStore(All, Address, Whole);
}

static void accessSingly(IRBuilderBase &B, ArrayRef<Instruction *> Parts,
                         Value *Address, unsigned Size) {
  for (auto [Position, Part] : enumerate(Parts)) {
    Value *Place = offsetBy(B, Address, Position * Size);
    const Align Known = commonAlignment(getLoadStoreAlignment(Part), Size);
    if (isa<LoadInst>(Part))
      Part->replaceAllUsesWith(
          B.CreateAlignedLoad(Part->getType(), Place, Known));
    else
      B.CreateAlignedStore(Part->getOperand(0), Place, Known);
  }
}

void joinAccesses(IRBuilderBase &B, ArrayRef<Instruction *> Parts,
                  Value *Address, bool IsAligned) {
  const unsigned Size =
      getLoadStoreType(Parts.front())->getPrimitiveSizeInBits() / 8;
  const unsigned Bytes = Parts.size() * Size;
  // At an unaligned address, words take a load for each byte of one of them,
  // and one for each of the others.
  const bool WordsAreFewer =
      Bytes >= WordBytes &&
      (IsAligned || WordBytes + Bytes / WordBytes <= Parts.size());
  if (isa<LoadInst>(Parts.front()) && Size < WordBytes && WordsAreFewer)
    joinNarrowLoads(B, Parts, Address, IsAligned, Size);
  else if (IsAligned)
    joinAligned(B, Parts, Address, Align(Bytes));
  else
    accessSingly(B, Parts, Address, Size);
  for (Instruction *Part : Parts)
    Part->eraseFromParent();
}

/// The lanes that together read one line of the cache.
static constexpr unsigned TradingLanes = policy::CacheLineBytes / VectorBytes;

bool canLoadAcrossLanes(uint64_t Stride) {
  return Stride % (TradingLanes * VectorBytes) == 0;
}

/// Each trading lane holds in `Vectors[N]` a piece of the Nth lane's data.
/// Afterwards it holds all pieces of its own.
static void transpose(IRBuilderBase &B, MutableArrayRef<Value *> Vectors,
                      Value *Rank) {
  for (unsigned Distance = 1; Distance < TradingLanes; Distance *= 2) {
    Value *IsUpper = B.CreateIsNotNull(B.CreateAnd(Rank, Distance));
    for (unsigned Low = 0; Low < TradingLanes; ++Low) {
      if (Low & Distance)
        continue;
      Value *&First = Vectors[Low], *&Second = Vectors[Low + Distance];
      Value *Traded = B.CreateSelect(IsUpper, First, Second);
      for (unsigned I = 0; I < VectorBytes / WordBytes; ++I)
        Traded = B.CreateInsertElement(
            Traded,
            callRuntime(
                B, Runtime::Trade,
                {B.CreateExtractElement(Traded, I), B.getInt32(Distance)}),
            I);
      First = B.CreateSelect(IsUpper, Traded, First);
      Second = B.CreateSelect(IsUpper, Second, Traded);
    }
  }
}

void loadAcrossLanes(IRBuilderBase &B, ArrayRef<Instruction *> Loads,
                     Value *Address, int64_t Stride) {
  Value *Rank = callRuntime(B, Runtime::GroupRank, B.getInt32(TradingLanes));
  Value *First =
      B.CreatePtrAdd(Address, B.CreateMul(B.CreateZExt(Rank, B.getInt64Ty()),
                                          B.getInt64(VectorBytes - Stride)));
  auto *Words = FixedVectorType::get(B.getInt32Ty(), VectorBytes / WordBytes);
  SmallVector<Value *> Vectors;
  for (int64_t Offset = 0; Offset < std::abs(Stride);
       Offset += TradingLanes * VectorBytes)
    for (int64_t Lane = 0; Lane < TradingLanes; ++Lane)
      Vectors.push_back(
          B.CreateAlignedLoad(Words, offsetBy(B, First, Lane * Stride + Offset),
                              Align(VectorBytes)));
  for (size_t I = 0; I < Vectors.size(); I += TradingLanes)
    transpose(B, MutableArrayRef(Vectors).slice(I, TradingLanes), Rank);

  const size_t PerVector = Loads.size() / Vectors.size();
  for (auto [Position, Load] : enumerate(Loads)) {
    Value *Elements =
        B.CreateBitCast(Vectors[Position / PerVector],
                        FixedVectorType::get(Load->getType(), PerVector));
    Load->replaceAllUsesWith(
        B.CreateExtractElement(Elements, Position % PerVector));
    Load->eraseFromParent();
  }
}

} // namespace xteam::fuse
