// Emits the runtime calls that work on bins.

#include "Bins.h"

#include "FusedRuntime.h"
#include "Updates.h"
#include "reduce/support/Calls.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace xteam {

static constexpr uint32_t WordBytes = 4;
/// A narrower window would miss a part of nearly every value.
static constexpr uint32_t MinWindow = 3;
static constexpr uint32_t MaxWindow = 6;

static bool isSum(const Bins &Of) { return Of.Element->isFloatingPointTy(); }

static abi::DigitRange digitsOf(const Bins &Of) {
  return Of.Element->isDoubleTy() ? abi::DoubleDigits : abi::FloatDigits;
}

static uint32_t wordsPerBin(const Bins &Of) {
  return Of.Element->isIntegerTy(64) ? 2 : 1;
}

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

/// Calls the function for the kind of bins, whose description comes first.
static Value *callOn(IRBuilderBase &B, const Bins &Of, StringRef Name,
                     Type *Result, ArrayRef<Value *> Rest) {
  SmallVector<Value *> Args{Of.Shared ? Of.Shared : Of.Global, Of.Global};
  if (isSum(Of))
    Args.append({B.getInt32(Of.Window), B.getInt32(digitsOf(Of).First),
                 B.getInt32(digitsOf(Of).Count)});
  else
    Args.append({B.getInt32(Of.Shared != nullptr), B.getInt32(wordsPerBin(Of)),
                 B.getInt32(static_cast<uint32_t>(operationOf(Of.Operator)))});
  Args.push_back(B.getInt32(Of.Count));
  append_range(Args, Rest);
  return callRuntime(B, ((isSum(Of) ? "sum_" : "") + Name).str(),
                     Effect::Arguments, Result, Args);
}

uint64_t Bins::globalBytes() const {
  return WordBytes * (isSum(*this)
                          ? abi::globalSumWords(Count, digitsOf(*this).Count)
                          : uint64_t{Count} * wordsPerBin(*this));
}

void Bins::allocateShared(IRBuilderBase &B, uint64_t &Budget) {
  uint64_t Words = uint64_t{Count} * wordsPerBin(*this);
  if (isSum(*this)) {
    Window = MaxWindow;
    while (Window > MinWindow &&
           abi::sharedSumWords(Count, Window) * WordBytes > Budget)
      --Window;
    Words = abi::sharedSumWords(Count, Window);
  }
  if (Words * WordBytes > Budget) {
    Window = 0;
    return;
  }
  Budget -= Words * WordBytes;
  Type *Array = ArrayType::get(B.getInt32Ty(), Words);
  // AMD's shared memory has the same number.
  Shared = new GlobalVariable(
      *B.GetInsertBlock()->getModule(), Array, false,
      GlobalValue::InternalLinkage, PoisonValue::get(Array), "xteam_bins",
      nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
  Shared->setAlignment(Align::Of<uint64_t>());
  callRuntime(B, "bins_clear", Effect::Collective, B.getVoidTy(),
              {Shared, B.getInt32(Words)});
}

void Bins::update(IRBuilderBase &B, Value *Index, Value *Operand) const {
  Value *Encoded =
      isSum(*this)
          ? B.CreateFPExt(Operand, B.getDoubleTy())
          : B.CreateZExt(B.CreateXor(Operand, identityOf(Operator, Element)),
                         B.getInt64Ty());
  callOn(B, *this, "bin_update", B.getVoidTy(), {Index, Encoded});
}

void Bins::merge(IRBuilderBase &B) const {
  callOn(B, *this, "bins_merge", B.getVoidTy(), {});
}

Value *Bins::take(IRBuilderBase &B, Value *Index) const {
  if (isSum(*this))
    return B.CreateFPTrunc(callOn(B, *this, "bin_take", B.getDoubleTy(), Index),
                           Element);
  return B.CreateXor(
      B.CreateTrunc(callOn(B, *this, "bin_take", B.getInt64Ty(), Index),
                    Element),
      identityOf(Operator, Element));
}

} // namespace xteam
