#include "Vectors.h"

#include "reduce/support/Memory.h"

using namespace llvm;

namespace xteam {

static constexpr unsigned WordBytes = 4;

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
  // Unaligned, that takes a load for each byte of one word and each other word.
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

} // namespace xteam
