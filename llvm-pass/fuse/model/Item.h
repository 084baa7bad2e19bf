// One variable of the reduction across teams, and where it lives.

#ifndef XTEAM_FUSE_MODEL_ITEM_H
#define XTEAM_FUSE_MODEL_ITEM_H

#include "LLVM.h"
#include "Runtime.h"
#include "llvm/Analysis/IVDescriptors.h"

namespace xteam::fuse {

enum class Storage {
  /// Each thread has a copy, which is a field of its record.
  Registers,
  Stack,
  /// All threads update one array of *bins* in global memory.
  GlobalBins,
  /// The same, and each team gathers its updates in shared memory first.
  SharedBins,
  /// As SharedBins, for as many as the launch gives dynamic shared memory for.
  DynamicBins,
};

struct Item {
  /// Where the operator is None, only the combiner knows what the item holds,
  /// and its elements are bytes.
  Type *Element;
  /// Of elements, in 32 bits.
  Value *Count;
  RecurKind Operator = RecurKind::None;
  Constant *Identity = nullptr;
  /// As in Combination, for the merge into the original.
  CmpInst::Predicate KeepsOldIf = CmpInst::BAD_FCMP_PREDICATE;

  Storage Where = Storage::Stack;
  /// Of each bin in shared memory, so that fewer lanes meet in one bank.
  uint32_t Copies = 1;
  /// The digits of an exact sum that are in shared memory.
  uint32_t Window = 0;

  uint64_t constantCount() const {
    return cast<ConstantInt>(Count)->getZExtValue();
  }
  uint64_t bytes() const {
    return constantCount() * divideCeil(Element->getPrimitiveSizeInBits(), 8);
  }
  bool isBins() const { return Where >= Storage::GlobalBins; }

  /// Floating-point sums are fixed-point numbers in bins, so that their order
  /// cannot change a bit. All other bins are integers of one or two words.
  bool isExactSum() const { return Operator == RecurKind::FAdd; }
  abi::DigitRange digits() const {
    return Element->isDoubleTy() ? abi::DoubleDigits : abi::FloatDigits;
  }
  uint32_t wordsPerBin() const {
    return Element->getPrimitiveSizeInBits() == 64 ? 2 : 1;
  }

  uint64_t globalWords() const {
    return isExactSum() ? abi::globalSumWords(constantCount(), digits().Count)
                        : constantCount() * wordsPerBin();
  }
  uint64_t sharedWords() const {
    return isExactSum() ? abi::sharedSumWords(constantCount(), Window, Copies)
                        : constantCount() * wordsPerBin() * Copies;
  }
};

} // namespace xteam::fuse

#endif
