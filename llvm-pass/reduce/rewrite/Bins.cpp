// Emits the runtime calls that work on bins.

#include "Bins.h"

#include "FusedRuntime.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Updates.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace xteam {

static constexpr uint32_t WordBytes = 4;
static constexpr uint32_t MaxWindow = 6;
/// One for each bank of shared memory.
static constexpr uint32_t MaxCopies = 32;
/// NVIDIA allows 48 KiB of static shared memory, and the runtime needs some.
static constexpr uint64_t SharedBudget = 40 << 10;

static constexpr StringLiteral DynamicName = "xteam_dynamic_bins";

static bool isSum(const Bins &Of) { return Of.Operator == RecurKind::FAdd; }

static abi::DigitRange digitsOf(const Bins &Of) {
  return Of.Element->isDoubleTy() ? abi::DoubleDigits : abi::FloatDigits;
}

static uint32_t wordsPerBin(const Bins &Of) {
  return Of.Element->getPrimitiveSizeInBits() == 64 ? 2 : 1;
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
                     Type *Result, ArrayRef<Value *> Rest,
                     Effect Effects = Effect::Arguments) {
  SmallVector<Value *> Args{Of.Shared ? Of.Shared : Of.Global, Of.Global,
                            B.getInt32(Of.Count), B.getInt32(Of.Copies),
                            Of.SharedPart ? Of.SharedPart : B.getInt32(0)};
  if (isSum(Of))
    Args.append(
        {B.getInt32(digitsOf(Of).First), B.getInt32(digitsOf(Of).Count)});
  else
    Args.append({B.getInt32(wordsPerBin(Of)),
                 B.getInt32(static_cast<uint32_t>(operationOf(Of.Operator)))});
  append_range(Args, Rest);
  return callRuntime(B, ((isSum(Of) ? "sum_" : "") + Name).str(), Effects,
                     Result, Args);
}

/// Without words, the launch's dynamic shared memory.
static GlobalVariable *createShared(Module &M, uint64_t Words) {
  Type *Array = ArrayType::get(Type::getInt32Ty(M.getContext()), Words);
  // AMD's shared memory has the same number.
  auto *Shared = new GlobalVariable(
      M, Array, false,
      Words ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      Words ? PoisonValue::get(Array) : nullptr, "xteam_bins", nullptr,
      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
  Shared->setAlignment(Align::Of<uint64_t>());
  return Shared;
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

/// For all but sums, a number that is zero for the identity.
static Value *encode(IRBuilderBase &B, const Bins &Of, Value *V) {
  if (Of.Element->isIntegerTy())
    return B.CreateXor(V, Of.Identity);
  Value *Low = rankOf(B, Of.Identity), *High = rankOf(B, V);
  if (Of.Operator == RecurKind::FMin)
    std::swap(Low, High);
  // The two zeros tie as numbers but not as ranks, so a value may rank on the
  // wrong side of the identity.
  return B.CreateSub(B.CreateBinaryIntrinsic(Intrinsic::smax, High, Low), Low);
}

static Value *decode(IRBuilderBase &B, const Bins &Of, Value *Code) {
  if (Of.Element->isIntegerTy())
    return B.CreateXor(Code, Of.Identity);
  Value *Distance = Of.Operator == RecurKind::FMax ? Code : B.CreateNeg(Code);
  return B.CreateBitCast(
      reorderBits(B, B.CreateAdd(rankOf(B, Of.Identity), Distance)),
      Of.Element);
}

uint64_t Bins::globalBytes() const {
  return WordBytes * (isSum(*this)
                          ? abi::globalSumWords(Count, digitsOf(*this).Count)
                          : uint64_t{Count} * wordsPerBin(*this));
}

void Bins::allocateShared(Kernel &K, IRBuilderBase &B, unsigned Arrays) {
  Module &M = *K.F.getParent();
  const uint64_t WordsLeft =
      (SharedBudget - K.Plan.StaticSharedBytes) / WordBytes;
  uint32_t Window = MaxWindow;
  auto Words = [&] {
    return isSum(*this) ? abi::sharedSumWords(Count, Window, Copies)
                        : uint64_t{Count} * wordsPerBin(*this) * Copies;
  };
  while (Window > abi::ValueDigits && Words() > WordsLeft)
    --Window;
  Value *Used = nullptr;
  if (Words() <= WordsLeft) {
    while (Copies < MaxCopies && 2 * Words() * Arrays <= WordsLeft)
      Copies *= 2;
    K.Plan.StaticSharedBytes += Words() * WordBytes;
    Shared = createShared(M, Words());
    SharedPart = B.getInt32(isSum(*this) ? Window : Count);
    Used = B.getInt32(Words());
  } else if (!isSum(*this) && K.Plan.WantedSharedBytes == 0) {
    K.Plan.WantedSharedBytes = Words() * WordBytes;
    Shared = M.getNamedGlobal(DynamicName);
    if (!Shared) {
      Shared = createShared(M, 0);
      Shared->setName(DynamicName);
    }
    Value *Given = B.CreateTrunc(
        B.CreateLShr(K.argument(abi::Flags), abi::DynamicSharedShift),
        B.getInt32Ty());
    SharedPart = B.CreateBinaryIntrinsic(
        Intrinsic::umin, B.getInt32(Count),
        B.CreateUDiv(Given, B.getInt32(wordsPerBin(*this) * WordBytes)));
    Used = B.CreateMul(SharedPart, B.getInt32(wordsPerBin(*this)));
  } else {
    return;
  }
  callRuntime(B, "bins_clear", Effect::Collective, B.getVoidTy(),
              {Shared, Used});
}

void Bins::update(IRBuilderBase &B, Value *Index, Value *Operand) const {
  Value *Encoded =
      isSum(*this) ? B.CreateFPExt(Operand, B.getDoubleTy())
                   : B.CreateZExt(encode(B, *this, Operand), B.getInt64Ty());
  callOn(B, *this, "bin_update", B.getVoidTy(), {Index, Encoded});
}

void Bins::updateByCall(IRBuilderBase &B, Value *Index, Value *Operand,
                        Function *&Outlined) const {
  Value *Args[] = {Global, SharedPart ? SharedPart : B.getInt32(0), Index,
                   Operand};
  if (!Outlined) {
    Function &Caller = *B.GetInsertBlock()->getParent();
    Outlined =
        Function::Create(FunctionType::get(B.getVoidTy(),
                                           {Global->getType(), B.getInt32Ty(),
                                            B.getInt32Ty(), Element},
                                           false),
                         GlobalValue::InternalLinkage,
                         RuntimePrefix + "outlined_update", Caller.getParent());
    Outlined->addFnAttrs(codeAttributes(Caller));
    Outlined->addFnAttr(Attribute::NoInline);
    IRBuilder<> Within(BasicBlock::Create(B.getContext(), "", Outlined));
    Bins Passed = *this;
    Passed.Global = Outlined->getArg(0);
    if (isa_and_present<Instruction>(SharedPart))
      Passed.SharedPart = Outlined->getArg(1);
    Passed.update(Within, Outlined->getArg(2), Outlined->getArg(3));
    Within.CreateRetVoid();
  }
  B.CreateCall(Outlined, Args);
}

void Bins::merge(IRBuilderBase &B) const {
  callOn(B, *this, "bins_merge", B.getVoidTy(), {});
}

Value *Bins::take(IRBuilderBase &B, Value *Index) const {
  if (isSum(*this))
    return B.CreateFPTrunc(callOn(B, *this, "bin_take", B.getDoubleTy(), Index),
                           Element);
  Value *Total = callOn(B, *this, "bin_total", B.getInt64Ty(), Index,
                        Effect::ReadsArguments);
  callOn(B, *this, "bin_reset", B.getVoidTy(), Index);
  return decode(
      B, *this,
      B.CreateTrunc(Total, B.getIntNTy(Element->getPrimitiveSizeInBits())));
}

} // namespace xteam
