#include "fuse/launch/Arguments.h"

#include "fuse/prove/Addresses.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "llvm/Analysis/PostDominators.h"

#include <numeric>

namespace xteam::fuse {

static constexpr uint64_t CarriedWordBytes = sizeof(uint64_t);
/// No access claims more.
static constexpr Align CopyAlignment = Align::Constant<policy::VectorBytes>();

SmallVector<PlainArgument> findPlainArguments(const Kernel &K) {
  SmallVector<PlainArgument> Found;
  for (Argument &Parameter : K.variables())
    if (const auto Accesses = plainAccessesOf(Parameter);
        Accesses && !Accesses->empty())
      Found.push_back({&Parameter, *Accesses});
  return Found;
}

CarriedCopy::CarriedCopy(const Kernel &K, Argument *Pointer,
                         const abi::ArgumentPlan &Plan, uint64_t Flag)
    : K(K), Pointer(Pointer), Plan(Plan), Flag(Flag),
      // Padding in front keeps the alignment that the accesses claim.
      SkippedBytes(alignDown(Plan.CarriedOffset, CopyAlignment.value())),
      Slot(createStackSlot(
          K.F, Plan.CarriedOffset - SkippedBytes + words() * CarriedWordBytes,
          CopyAlignment)) {}

uint64_t CarriedCopy::words() const {
  return divideCeil(Plan.CarriedBytes, CarriedWordBytes);
}

Value *CarriedCopy::isCarried(IRBuilderBase &B) const {
  return K.hasFlag(B, Flag);
}

Value *CarriedCopy::at(IRBuilderBase &B, int64_t Offset) const {
  return offsetBy(B, Slot, Offset - SkippedBytes);
}

Value *CarriedCopy::word(IRBuilderBase &B, uint64_t Index) const {
  return at(B, Plan.CarriedOffset + Index * CarriedWordBytes);
}

void CarriedCopy::fillFromWords(IRBuilderBase &B) const {
  for (const uint64_t I : seq(words()))
    B.CreateAlignedStore(K.carriedWord(Plan.FirstWord + I), word(B, I),
                         Align());
}

void CarriedCopy::fillFromMemory(IRBuilderBase &B) const {
  B.CreateMemCpy(
      word(B, 0), Align(), offsetBy(B, Pointer, Plan.CarriedOffset),
      commonAlignment(Pointer->getPointerAlignment(K.F.getDataLayout()),
                      Plan.CarriedOffset),
      Plan.CarriedBytes);
}

void CarriedCopy::mail(IRBuilderBase &B) const {
  for (const uint64_t I : seq(words()))
    callRuntime(B, Runtime::MailWord,
                {K.argument(abi::Mailbox), B.getInt32(Plan.FirstWord + I),
                 B.CreateFreeze(B.CreateAlignedLoad(B.getInt64Ty(), word(B, I),
                                                    Align()))});
}

void CarriedCopy::redirect(const Access &A, Instruction *I) const {
  IRBuilder<> B(I);
  // A copy has its target first, and a store has it second.
  Use &Address = I->getOperandUse(isa<MemIntrinsic>(I) ? !A.Writes : A.Writes);
  Address.set(B.CreateAddrSpaceCast(
      at(B, *constantOffset(A.Pointer, Pointer, K.F.getDataLayout())),
      Address->getType()));
}

/// The offsets between which all accesses lie, if they are constants.
static std::optional<std::pair<int64_t, int64_t>>
findAccessedBytes(const PlainArgument &Of) {
  const DataLayout &DL = Of.Pointer->getParent()->getDataLayout();
  int64_t Begin = INT64_MAX, End = 0;
  for (const Access &A : Of.Accesses) {
    const auto Offset = constantOffset(A.Pointer, Of.Pointer, DL);
    const auto *Copy = dyn_cast<MemIntrinsic>(A.User);
    if (!Offset || *Offset < 0 ||
        !(Copy ? isa<ConstantInt>(Copy->getLength())
               : isa<LoadInst, StoreInst>(A.User)))
      return std::nullopt;
    const int64_t Size =
        Copy ? cast<ConstantInt>(Copy->getLength())->getZExtValue()
             : DL.getTypeStoreSize(getLoadStoreType(A.User)).getFixedValue();
    Begin = std::min(Begin, *Offset);
    End = std::max(End, *Offset + Size);
  }
  return std::pair(Begin, End);
}

/// As ArgumentPlan::ReadSpacing. The host must ask whether the bytes that the
/// kernel reads are on the device, and each question takes time.
static uint32_t spacingOfReads(const PlainArgument &Of, uint32_t Bytes) {
  Function &F = *Of.Pointer->getParent();
  auto OffsetOf = [&](const Access &A) {
    return *constantOffset(A.Pointer, Of.Pointer, F.getDataLayout());
  };
  const auto Offsets = to_vector(map_range(Of.Accesses, OffsetOf));
  const int64_t First = *min_element(Offsets);
  const int64_t Last =
      Bytes <= abi::LargestScalarBytes ? First : *max_element(Offsets);

  const DominatorTree DT(F);
  const PostDominatorTree PDT(F);
  SmallSetVector<BasicBlock *, 8> EndReaders;
  for (const Access &A : Of.Accesses)
    if (OffsetOf(A) == First || OffsetOf(A) == Last)
      EndReaders.insert(A.User->getParent());
  int64_t Spacing = 0;
  for (const Access &A : Of.Accesses)
    if (none_of(EndReaders, [&](BasicBlock *Reader) {
          return DT.dominates(Reader, A.User->getParent()) ||
                 PDT.dominates(Reader, A.User->getParent());
        }))
      Spacing = std::gcd(Spacing, OffsetOf(A) - First);
  return Spacing;
}

std::optional<CarriedCopy> ArgumentPlans::add(const Kernel &K,
                                              const PlainArgument &Added,
                                              abi::ArgumentUse Use) {
  abi::ArgumentPlan Plan{*kmpc::positionOf(*Added.Pointer), 0, 0, 0, Use};
  if (const auto Bytes = findAccessedBytes(Added)) {
    const auto [Begin, End] = *Bytes;
    if (End <= UINT32_MAX &&
        CarriedWords + divideCeil(End - Begin, CarriedWordBytes) <=
            abi::MaxCarriedWords) {
      Plan.CarriedOffset = Begin;
      Plan.CarriedBytes = End - Begin;
      Plan.FirstWord = CarriedWords;
    }
  }
  const bool IsInput = Use == abi::ArgumentUse::Input;
  if (Arguments.size() == abi::MaxPlannedArguments ||
      (IsInput && Plan.CarriedBytes == 0))
    return std::nullopt;
  if (IsInput)
    Plan.ReadSpacing = spacingOfReads(Added, Plan.CarriedBytes);

  const uint64_t Flag = abi::FirstArgumentCarried << Arguments.size();
  Arguments.push_back(Plan);
  // These would let the optimiser read through the pointer on a guess.
  for (auto Promise : {Attribute::Dereferenceable, Attribute::NonNull})
    Added.Pointer->removeAttr(Promise);
  if (Plan.CarriedBytes == 0)
    return std::nullopt;
  const CarriedCopy Copy(K, Added.Pointer, Plan, Flag);
  CarriedWords += Copy.words();
  return Copy;
}

} // namespace xteam::fuse
