// Spares small arguments their copies around a launch. One that the kernel
// touches only to store its result may point to host memory. Reading from there
// would still cost a trip over the bus, so old values come as extra arguments,
// and so does what the kernel only reads.

#include "Rewrite.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <numeric>

using namespace llvm;

namespace xteam {
namespace {

constexpr uint64_t WordBytes = 8;
constexpr Align CopyAlignment = Align::Constant<16>();

/// A pointer argument whose every use is a plain access. The kernel cannot tell
/// where it points, so the host may pass another address, or null.
struct Target {
  Argument *Pointer;
  SmallVector<Access> Accesses;

  bool isWritten() const {
    return any_of(Accesses, [](const Access &A) { return A.Writes; });
  }
};

SmallVector<Target> findTargets(Kernel &K) {
  SmallVector<Target> Targets;
  // The first argument is libomptarget's own.
  for (Argument &Arg : drop_begin(
           make_range(K.F.arg_begin(), K.argument(abi::ZeroedScratch)))) {
    const auto Accesses =
        Arg.getType()->isPointerTy() ? accessesOf(&Arg) : std::nullopt;
    if (Accesses && !Accesses->empty() && !isAddressCompared(&Arg) &&
        none_of(*Accesses, [](const Access &A) {
          return A.User->isAtomic() || A.User->isVolatile();
        }))
      Targets.push_back({&Arg, *Accesses});
  }
  return Targets;
}

/// Sets the bytes that are accessed, if they are known and can be carried.
void planCarrying(const Kernel &K, const Target &T, abi::ResultPlan &Plan) {
  const DataLayout &DL = K.F.getDataLayout();
  int64_t Begin = INT64_MAX, End = 0;
  for (const Access &A : T.Accesses) {
    const auto Offset = constantOffset(A.Pointer, T.Pointer, DL);
    const auto *Copy = dyn_cast<MemIntrinsic>(A.User);
    if (!Offset || *Offset < 0 ||
        !(Copy ? isa<ConstantInt>(Copy->getLength())
               : isa<LoadInst, StoreInst>(A.User)))
      return;
    const int64_t Size =
        Copy ? cast<ConstantInt>(Copy->getLength())->getZExtValue()
             : DL.getTypeStoreSize(getLoadStoreType(A.User)).getFixedValue();
    Begin = std::min(Begin, *Offset);
    End = std::max(End, *Offset + Size);
  }
  if (End > UINT32_MAX ||
      K.Plan.CarriedWords + divideCeil(End - Begin, WordBytes) >
          abi::MaxCarriedWords)
    return;
  Plan.CarriedOffset = Begin;
  Plan.CarriedBytes = End - Begin;
  Plan.FirstWord = K.Plan.CarriedWords;
}

/// As ResultPlan::ReadSpacing. The host must ask whether the bytes that the
/// kernel reads are on the device, and each question takes time.
uint32_t spacingOfReads(Kernel &K, const Target &T, uint32_t Bytes) {
  auto OffsetOf = [&](const Access &A) {
    return *constantOffset(A.Pointer, T.Pointer, K.F.getDataLayout());
  };
  const auto Offsets = to_vector(map_range(T.Accesses, OffsetOf));
  const int64_t First = *min_element(Offsets);
  const int64_t Last =
      Bytes <= abi::LargestScalarBytes ? First : *max_element(Offsets);
  const DominatorTree DT(K.F);
  const PostDominatorTree PDT(K.F);
  SmallSetVector<BasicBlock *, 8> EndReaders;
  for (const Access &A : T.Accesses)
    if (OffsetOf(A) == First || OffsetOf(A) == Last)
      EndReaders.insert(A.User->getParent());
  int64_t Spacing = 0;
  for (const Access &A : T.Accesses)
    if (none_of(EndReaders, [&](BasicBlock *Reader) {
          return DT.dominates(Reader, A.User->getParent()) ||
                 PDT.dominates(Reader, A.User->getParent());
        }))
      Spacing = std::gcd(Spacing, OffsetOf(A) - First);
  return Spacing;
}

/// A place on the stack for the carried bytes of one argument.
class CarriedCopy {
public:
  CarriedCopy(Kernel &K, const Target &T, const abi::ResultPlan &Plan,
              uint64_t Flag)
      : K(K), Pointer(T.Pointer), Plan(Plan), Flag(Flag),
        // Padding in front keeps the alignment that the accesses claim.
        Skipped(alignDown(Plan.CarriedOffset, CopyAlignment.value())),
        Slot(createStackSlot(K.F,
                             Plan.CarriedOffset - Skipped + words() * WordBytes,
                             CopyAlignment)) {}

  uint64_t words() const { return divideCeil(Plan.CarriedBytes, WordBytes); }
  Value *isCarried(IRBuilderBase &B) const { return K.hasFlag(B, Flag); }

  void fillFromWords(IRBuilderBase &B) const {
    for (uint64_t I = 0; I < words(); ++I)
      B.CreateAlignedStore(K.carriedWord(Plan.FirstWord + I),
                           at(B, Plan.CarriedOffset + I * WordBytes), Align());
  }

  void mail(IRBuilderBase &B) const {
    for (uint64_t I = 0; I < words(); ++I)
      callRuntime(B, "mail_word", Effect::Arguments, B.getVoidTy(),
                  {K.argument(abi::Mailbox), B.getInt32(Plan.FirstWord + I),
                   B.CreateFreeze(B.CreateAlignedLoad(
                       B.getInt64Ty(),
                       at(B, Plan.CarriedOffset + I * WordBytes), Align()))});
  }

  void fillFromMemory(IRBuilderBase &B) const {
    B.CreateMemCpy(
        at(B, Plan.CarriedOffset), Align(),
        offsetBy(B, Pointer, Plan.CarriedOffset),
        commonAlignment(Pointer->getPointerAlignment(K.F.getDataLayout()),
                        Plan.CarriedOffset),
        Plan.CarriedBytes);
  }

  /// Makes `I`, which is `A` or a clone of it, access the copy.
  void redirect(const Access &A, Instruction *I) const {
    IRBuilder<> B(I);
    Use &Address =
        I->getOperandUse(isa<MemIntrinsic>(I) ? !A.Writes : A.Writes);
    Address.set(B.CreateAddrSpaceCast(
        at(B, *constantOffset(A.Pointer, Pointer, K.F.getDataLayout())),
        Address->getType()));
  }

private:
  Value *at(IRBuilderBase &B, int64_t Offset) const {
    return offsetBy(B, Slot, Offset - Skipped);
  }

  Kernel &K;
  Argument *Pointer;
  abi::ResultPlan Plan;
  uint64_t Flag;
  int64_t Skipped;
  AllocaInst *Slot;
};

/// Adds the argument to the plan, and returns its copy if it is carried.
std::optional<CarriedCopy> addToPlan(Kernel &K, const Target &T,
                                     abi::ArgumentUse Use) {
  abi::ResultPlan Plan{T.Pointer->getArgNo() - 1, 0, 0, 0, Use};
  planCarrying(K, T, Plan);
  if (K.Plan.NumResults == abi::MaxResults ||
      (Use == abi::ArgumentUse::Input && Plan.CarriedBytes == 0))
    return std::nullopt;
  if (Use == abi::ArgumentUse::Input)
    Plan.ReadSpacing = spacingOfReads(K, T, Plan.CarriedBytes);
  const unsigned Index = K.Plan.NumResults++;
  K.Plan.Results[Index] = Plan;
  // These would let the optimiser read through the pointer on a guess.
  for (auto Promise : {Attribute::Dereferenceable, Attribute::NonNull})
    T.Pointer->removeAttr(Promise);
  if (Plan.CarriedBytes == 0)
    return std::nullopt;
  const CarriedCopy Copy(K, T, Plan, abi::FirstResultCarried << Index);
  K.Plan.CarriedWords += Copy.words();
  return Copy;
}

/// Nothing else can change a result, so all reads use a copy that is made once
/// and that the writes keep current.
void readResultFromCopy(const Target &T, const CarriedCopy &Copy) {
  IRBuilder<> B(
      &*T.Pointer->getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Copy.fillFromWords(B);
  const DominatorTree DT(*T.Pointer->getParent());
  Instruction *First = T.Accesses.front().User;
  for (const Access &A : T.Accesses)
    First = DT.findNearestCommonDominator(First, A.User);
  B.SetInsertPoint(First);
  enterIf(B, B.CreateNot(Copy.isCarried(B)));
  Copy.fillFromMemory(B);
  for (const Access &A : T.Accesses)
    if (!A.Writes)
      Copy.redirect(A, A.User);
  for (const Access &A : T.Accesses) {
    if (!A.Writes)
      continue;
    Instruction *Twin = A.User->clone();
    Twin->insertAfter(A.User->getIterator());
    Copy.redirect(A, Twin);
  }
}

/// An input on the device may be written through another pointer, so each read
/// stays where it is.
void readInputFromCopy(const Target &T, const CarriedCopy &Copy) {
  for (const Access &A : T.Accesses) {
    IRBuilder<> B(A.User);
    Instruction *FromCopy = A.User->clone(), *FromMemory = A.User->clone();
    auto [Carried, NotCarried] = emitIfElse(
        B, Copy.isCarried(B),
        [&] {
          Copy.fillFromWords(B);
          Copy.redirect(A, B.Insert(FromCopy));
        },
        [&] { B.Insert(FromMemory); });
    if (isa<LoadInst>(A.User)) {
      PHINode *Loaded = B.CreatePHI(A.User->getType(), 2);
      Loaded->addIncoming(FromCopy, Carried);
      Loaded->addIncoming(FromMemory, NotCarried);
      A.User->replaceAllUsesWith(Loaded);
    }
    A.User->eraseFromParent();
  }
}

/// One flag speaks for all bins, so either all are known to the host or none.
void markBins(Kernel &K) {
  MutableArrayRef Listed(K.Plan.Results, K.Plan.NumResults);
  SmallDenseMap<abi::ResultPlan *, uint64_t> Sizes;
  for (auto [Object, Bytes] : K.BinnedArguments) {
    auto *Found = find_if(Listed, [&](const abi::ResultPlan &Plan) {
      return K.F.getArg(Plan.Argument + 1) == Object &&
             Plan.Use == abi::ArgumentUse::Result && Plan.CarriedBytes == 0;
    });
    if (Found == Listed.end() || !Sizes.try_emplace(Found, Bytes).second)
      return;
  }
  for (auto [Plan, Bytes] : Sizes) {
    Plan->Use = abi::ArgumentUse::Bins;
    Plan->CarriedBytes = Bytes;
  }
}

/// Where `Stores` are all that the kernel writes, their values can be the
/// signal.
void mailResults(Kernel &K, ArrayRef<CarriedCopy> Copies,
                 ArrayRef<Instruction *> Stores) {
  const MemoryReach Memory(K.F);
  if (K.Also != Kernel::Extra::Nothing || Stores.empty() ||
      any_of(instructions(K.F), [&](Instruction &I) {
        return Memory.isSideEffect(I) && !is_contained(Stores, &I);
      }))
    return;
  K.Plan.MailedWords = K.Plan.CarriedWords;
  for (Instruction *Store : Stores) {
    IRBuilder<> B(Store);
    enterIf(B, B.CreateNot(K.hasFlag(B, abi::ResultsInMailbox)));
    Store->moveBefore(B.GetInsertPoint());
  }
  for (CallInst *Signal : callsTo(K.F, "__xteam_signal_end")) {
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

SmallVector<std::pair<Argument *, abi::ArgumentUse>>
findResults(Kernel &K, ArrayRef<CallInst *> GridSteps) {
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  // The launch chooses one of the steps.
  Instruction *Choice = GridSteps.front();
  for (CallInst *Step : GridSteps)
    Choice = DT.findNearestCommonDominator(Choice, Step);
  auto IsLate = [&](const Access &A) { return DT.dominates(Choice, A.User); };
  // One thread in a loop would wait for the bus once per element.
  auto IsSlowOverBus = [&](const Access &A) {
    return LI.getLoopFor(A.User->getParent()) &&
           none_of(Loops, [&](const WorkLoop &L) {
             return L.level() == Level::Finish && L.contains(A.User, LI);
           });
  };
  const MemoryReach Memory(K.F);
  auto MayFollowWrite = [&](const Access &A) {
    return any_of(instructions(K.F), [&](Instruction &I) {
      return Memory.isSideEffect(I) &&
             isPotentiallyReachable(&I, A.User, nullptr, &DT, &LI);
    });
  };
  SmallVector<std::pair<Argument *, abi::ArgumentUse>> Results;
  for (const Target &T : findTargets(K))
    if (T.isWritten() && none_of(T.Accesses, [&](const Access &A) {
          // An early read could miss a write through another pointer.
          return IsSlowOverBus(A) ||
                 (!IsLate(A) && (A.Writes || MayFollowWrite(A)));
        }))
      Results.emplace_back(T.Pointer, all_of(T.Accesses, IsLate)
                                          ? abi::ArgumentUse::Result
                                          : abi::ArgumentUse::ResultReadByAll);
  return Results;
}

} // namespace

void carryResults(Kernel &K) {
  const SmallVector<CallInst *> Steps = callsTo(K.F, "__xteam_reduce_grid");
  if (Steps.empty())
    return;
  SmallVector<CarriedCopy> Copies;
  SmallVector<Instruction *> Stores;
  for (auto [Pointer, Use] : findResults(K, Steps)) {
    const Target T{Pointer, *accessesOf(Pointer)};
    if (const auto Copy = addToPlan(K, T, Use)) {
      readResultFromCopy(T, Copies.emplace_back(*Copy));
      for (const Access &A : T.Accesses)
        if (A.Writes)
          Stores.push_back(A.User);
    }
  }
  mailResults(K, Copies, Stores);
  markBins(K);
}

void carryInputs(Kernel &K) {
  for (const Target &T : findTargets(K))
    if (!T.isWritten())
      if (const auto Copy = addToPlan(K, T, abi::ArgumentUse::Input))
        readInputFromCopy(T, *Copy);
}

} // namespace xteam
