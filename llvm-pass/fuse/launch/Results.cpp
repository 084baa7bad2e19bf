#include "fuse/launch/Launch.h"

#include "fuse/model/Deferred.h"
#include "fuse/model/Steps.h"
#include "fuse/prove/Motion.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

/// The arguments that are written only after the grid step, and read before it
/// only while they still hold their old values.
static SmallVector<std::pair<Argument *, abi::ArgumentUse>>
findResults(const Kernel &K, ArrayRef<CallInst *> GridSteps) {
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const MemoryVisibility Memory(K.F);
  SmallVector<LoopNest> OverBins = findLoops(K.F);
  erase_if(OverBins,
           [](const LoopNest &L) { return L.level() != Level::Finish; });

  // The launch chooses one of the steps.
  Instruction *Choice = GridSteps.front();
  for (CallInst *Step : GridSteps)
    Choice = DT.findNearestCommonDominator(Choice, Step);
  auto IsLate = [&](const Access &A) { return DT.dominates(Choice, A.User); };
  auto SuitsHostMemory = [&](const Access &A) {
    // One thread in a loop would wait for the bus once per element.
    if (LI.getLoopFor(A.User->getParent()) && !isInAny(OverBins, A.User, LI))
      return false;
    return IsLate(A) || (!A.Writes && !mayFollowWrite(*A.User, Memory, DT, LI));
  };

  SmallVector<std::pair<Argument *, abi::ArgumentUse>> Results;
  for (const PlainArgument &Each : findPlainArguments(K))
    if (Each.isWritten() && all_of(Each.Accesses, SuitsHostMemory))
      Results.emplace_back(Each.Pointer,
                           all_of(Each.Accesses, IsLate)
                               ? abi::ArgumentUse::Result
                               : abi::ArgumentUse::ResultReadByAll);
  return Results;
}

/// Nothing else can change a result, so all reads use a copy that is made once
/// and that the writes keep current.
static void keepInCopy(const PlainArgument &Result, const CarriedCopy &Copy) {
  Function &F = *Result.Pointer->getParent();
  IRBuilder<> B(startOf(F));
  Copy.fillFromWords(B);

  const DominatorTree DT(F);
  Instruction *First = Result.Accesses.front().User;
  for (const Access &A : Result.Accesses)
    First = DT.findNearestCommonDominator(First, A.User);
  B.SetInsertPoint(First);
  enterIf(B, B.CreateNot(Copy.isCarried(B)));
  Copy.fillFromMemory(B);

  // Reads first, since one copy instruction may be both a read and a write.
  for (const Access &A : Result.Accesses)
    if (!A.Writes)
      Copy.redirect(A, A.User);
  for (const Access &A : Result.Accesses) {
    if (!A.Writes)
      continue;
    Instruction *Twin = A.User->clone();
    Twin->insertAfter(A.User->getIterator());
    Copy.redirect(A, Twin);
  }
}

/// A deferred atomic is skipped where its variable is carried.
static bool writesOnly(Function &F, const Facts &Known,
                       ArrayRef<Instruction *> Stores,
                       ArrayRef<Value *> Carried) {
  const MemoryVisibility Memory(F);
  return Known.Effects != OtherEffects::Any &&
         all_of(findPendingAtomics(F),
                [&](PendingAtomic Pending) {
                  return is_contained(Carried, objectOf(Pending.address()));
                }) &&
         none_of(instructions(F), [&](Instruction &I) {
           return Memory.isSideEffect(I) && !is_contained(Stores, &I);
         });
}

/// Under ResultsInMailbox, the results' values take the place of their stores
/// and of the signal.
static void mailResults(const Kernel &K, ArrayRef<CarriedCopy> Copies,
                        ArrayRef<Instruction *> Stores) {
  for (Instruction *Store : Stores) {
    IRBuilder<> B(Store);
    enterIf(B, B.CreateNot(K.hasFlag(B, abi::ResultsInMailbox)));
    Store->moveBefore(B.GetInsertPoint());
  }
  for (CallInst *Signal : callsTo(K.F, Runtime::SignalEnd)) {
    IRBuilder<> B(Signal);
    emitIfElse(
        B, K.hasFlag(B, abi::ResultsInMailbox),
        [&] {
          for (const CarriedCopy &Copy : Copies)
            Copy.mail(B);
        },
        [&] { B.Insert(Signal->clone()); });
    Signal->eraseFromParent();
  }
}

/// Tells the host which results are bins. BinsStartAtZero speaks for all bins
/// of a kernel, so the host may set it only if it knows of them all.
static void markBins(const GridStep &Step, ArgumentPlans &Plans) {
  SmallDenseMap<abi::ArgumentPlan *, uint64_t> Sizes;
  for (auto [Original, Bytes] : Step.Originals) {
    auto *Found = find_if(Plans.Arguments, [&](const abi::ArgumentPlan &Plan) {
      return Original && kmpc::positionOf(*Original) == Plan.Position &&
             Plan.Use == abi::ArgumentUse::Result && Plan.CarriedBytes == 0;
    });
    if (Found == Plans.Arguments.end() ||
        !Sizes.try_emplace(Found, Bytes).second)
      return;
  }
  for (auto [Plan, Bytes] : Sizes) {
    Plan->Use = abi::ArgumentUse::Bins;
    Plan->CarriedBytes = Bytes;
  }
}

static bool isTestedForCarrying(Argument &Pointer) {
  return any_of(findCarriedTests(*Pointer.getParent()), [&](CallInst *Test) {
    return &testedArgument(*Test) == &Pointer;
  });
}

void carryResults(const Kernel &K, const Facts &Known, const GridStep &Step,
                  ArgumentPlans &Plans) {
  assert(Plans.Arguments.empty() && "mailed words must be the first");
  const SmallVector<CallInst *> GridSteps =
      callsTo(K.F, {Runtime::ReduceGrid, Runtime::ReduceGridAtomically});
  if (GridSteps.empty())
    return;

  SmallVector<CarriedCopy> Copies;
  SmallVector<Instruction *> Stores;
  SmallVector<Value *> Carried;
  for (auto [Pointer, Use] : findResults(K, GridSteps)) {
    // An earlier result's copy may have added accesses of this one.
    const PlainArgument Result{Pointer, *accessesOf(Pointer)};
    const bool HasAtomics =
        any_of(findPendingAtomics(K.F), [&](PendingAtomic Pending) {
          return objectOf(Pending.address()) == Pointer;
        });
    if (HasAtomics && !isTestedForCarrying(*Pointer))
      continue;

    if (const auto Copy = Plans.add(
            K, Result, HasAtomics ? abi::ArgumentUse::AtomicTotal : Use)) {
      keepInCopy(Result, Copies.emplace_back(*Copy));
      Carried.push_back(Pointer);
      for (const Access &A : Result.Accesses)
        if (A.Writes)
          Stores.push_back(A.User);
    }
  }
  if (isEnabled(fuse::Step::MailResults) && !Stores.empty() &&
      writesOnly(K.F, Known, Stores, Carried)) {
    mailResults(K, Copies, Stores);
    Plans.MailedWords = Plans.CarriedWords;
  }
  markBins(Step, Plans);
}

void answerCarriedTests(const Kernel &K, const ArgumentPlans &Plans) {
  for (CallInst *Test : findCarriedTests(K.F)) {
    const auto *Plan =
        find_if(Plans.Arguments, [&](const abi::ArgumentPlan &Each) {
          return Each.Position == kmpc::positionOf(testedArgument(*Test));
        });
    IRBuilder<> B(Test);
    Test->replaceAllUsesWith(
        Plan == Plans.Arguments.end()
            ? B.getFalse()
            : K.hasFlag(B, abi::FirstArgumentCarried
                               << (Plan - Plans.Arguments.begin())));
    Test->eraseFromParent();
  }
}

} // namespace xteam::fuse
