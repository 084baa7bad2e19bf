// An argument that the kernel touches only to store its result may point to
// host memory, which saves the copies around a launch. Reading the old value
// from there would still cost a trip over the bus, so it comes as an argument.

#include "Rewrite.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xteam {
namespace {

constexpr uint64_t WordBytes = 8;

struct Result {
  Argument *Pointer;
  SmallVector<Access> Accesses;
  bool ReadByAllThreads = false;
};

struct ByteRange {
  int64_t Begin = INT64_MAX, End = 0;
};

SmallVector<Result> findResults(Kernel &K) {
  const SmallVector<CallInst *> GridSteps = callsTo(K.F, "__xteam_reduce_grid");
  if (GridSteps.empty())
    return {};
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  auto FollowsGridStep = [&](const Instruction *I) {
    return isPotentiallyReachable(GridSteps.front(), I, nullptr, &DT, &LI);
  };
  // One thread in a loop would wait for the bus once per element.
  auto IsSlowOverBus = [&](const Access &A) {
    return LI.getLoopFor(A.User->getParent()) &&
           none_of(Loops, [&](const WorkLoop &L) {
             return L.level() == Level::Finish && L.contains(A.User, LI);
           });
  };

  SmallVector<Result> Results;
  // The first argument is libomptarget's own.
  for (Argument &Arg : drop_begin(
           make_range(K.F.arg_begin(), K.argument(abi::ZeroedScratch)))) {
    const auto Accesses =
        Arg.getType()->isPointerTy() ? accessesOf(&Arg) : std::nullopt;
    if (!Accesses || any_of(*Accesses, IsSlowOverBus) ||
        none_of(*Accesses, [](const Access &A) { return A.Writes; }) ||
        any_of(*Accesses, [&](const Access &A) {
          return A.User->isAtomic() || (A.Writes && !FollowsGridStep(A.User));
        }))
      continue;
    Results.push_back({&Arg, *Accesses, any_of(*Accesses, [&](const Access &A) {
                         return !FollowsGridStep(A.User);
                       })});
  }
  Results.truncate(std::min<size_t>(Results.size(), abi::MaxResults));
  return Results;
}

std::optional<ByteRange> rangeOf(const Result &R, const DataLayout &DL) {
  ByteRange Range;
  for (const Access &A : R.Accesses) {
    const auto Offset = constantOffset(A.Pointer, R.Pointer, DL);
    const auto *Copy = dyn_cast<MemIntrinsic>(A.User);
    if (!Offset || *Offset < 0 ||
        !(Copy ? isa<ConstantInt>(Copy->getLength())
               : isa<LoadInst, StoreInst>(A.User)))
      return std::nullopt;
    const int64_t Size =
        Copy ? cast<ConstantInt>(Copy->getLength())->getZExtValue()
             : DL.getTypeStoreSize(getLoadStoreType(A.User)).getFixedValue();
    Range = {std::min(Range.Begin, *Offset),
             std::max(Range.End, *Offset + Size)};
  }
  return Range;
}

/// Serves the reads from a copy on the stack, which the writes keep current.
void readFromCopy(Kernel &K, const Result &R, const abi::ResultPlan &Plan,
                  uint64_t IsCarried) {
  const DataLayout &DL = K.F.getDataLayout();
  const DominatorTree DT(K.F);
  Instruction *First = R.Accesses.front().User;
  for (const Access &A : R.Accesses)
    First = DT.findNearestCommonDominator(First, A.User);

  // Padding in front keeps the alignment that the accesses claim.
  const Align Alignment = Align::Constant<16>();
  const uint64_t Padding = Plan.CarriedOffset % Alignment.value();
  const uint64_t Words = divideCeil(Plan.CarriedBytes, WordBytes);
  IRBuilder<> B(First);
  Value *Copy =
      offsetBy(B,
               B.CreateAddrSpaceCast(
                   createStackSlot(K.F, Padding + Words * WordBytes, Alignment),
                   R.Pointer->getType()),
               Padding);
  emitIfElse(
      B, K.hasFlag(B, IsCarried),
      [&] {
        for (uint64_t I = 0; I < Words; ++I)
          B.CreateAlignedStore(K.carriedWord(Plan.FirstWord + I),
                               offsetBy(B, Copy, I * WordBytes), Align());
      },
      [&] {
        const Align Known = commonAlignment(R.Pointer->getPointerAlignment(DL),
                                            Plan.CarriedOffset);
        B.CreateMemCpy(Copy, Align(),
                       offsetBy(B, R.Pointer, Plan.CarriedOffset), Known,
                       Plan.CarriedBytes);
      });

  auto Redirect = [&](Instruction *I, unsigned Operand) {
    B.SetInsertPoint(I);
    Value *Old = I->getOperand(Operand);
    I->setOperand(Operand, B.CreateAddrSpaceCast(
                               offsetBy(B, Copy,
                                        *constantOffset(Old, R.Pointer, DL) -
                                            Plan.CarriedOffset),
                               Old->getType()));
  };
  for (const Access &A : R.Accesses)
    if (!A.Writes)
      Redirect(A.User, isa<LoadInst>(A.User) ? 0 : 1);
  for (const Access &A : R.Accesses) {
    if (!A.Writes)
      continue;
    Instruction *Twin = A.User->clone();
    Twin->insertAfter(A.User->getIterator());
    Redirect(Twin, isa<StoreInst>(Twin) ? 1 : 0);
  }
}

} // namespace

void carryResults(Kernel &K) {
  for (const Result &R : findResults(K)) {
    const unsigned Index = K.Plan.NumResults++;
    abi::ResultPlan &Plan = K.Plan.Results[Index];
    Plan.Argument = R.Pointer->getArgNo() - 1;
    Plan.ReadByAllThreads = R.ReadByAllThreads;
    // It would let the optimiser read host memory on a guess.
    R.Pointer->removeAttr(Attribute::Dereferenceable);

    const auto Range = rangeOf(R, K.F.getDataLayout());
    if (!Range)
      continue;
    const uint64_t Bytes = Range->End - Range->Begin;
    const uint64_t Words = divideCeil(Bytes, WordBytes);
    if (Range->End > UINT32_MAX ||
        K.Plan.CarriedWords + Words > abi::MaxCarriedWords)
      continue;
    Plan.CarriedOffset = Range->Begin;
    Plan.CarriedBytes = Bytes;
    Plan.FirstWord = K.Plan.CarriedWords;
    K.Plan.CarriedWords += Words;
    readFromCopy(K, R, Plan, abi::FirstResultCarried << Index);
  }
}

} // namespace xteam
