#include "support/Flow.h"

#include "kmpc/Marks.h"
#include "kmpc/Outlined.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "support/OwnCalls.h"
#include "llvm/IR/Assumptions.h"

namespace xteam {

/// The uses of `Pointer` and of what casts and offsets make of it.
static SmallVector<const Use *> usesWithin(const Value &Pointer) {
  SmallVector<const Use *> Uses;
  for (const Use &U : Pointer.uses())
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(U.getUser()))
      Uses.append(usesWithin(*U.getUser()));
    else
      Uses.push_back(&U);
  return Uses;
}

static bool isStoredValue(const Use &U) {
  return isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0;
}

static bool isRuntimeCall(const Instruction &I) {
  const Function *Callee = calleeOf(&I);
  return Callee && (kmpc::isEntryPoint(*Callee) || isOwnFunction(*Callee));
}

namespace {

class Follower {
public:
  explicit Follower(const Value &Variable) {
    add(Variable, false);
    for (size_t Next = 0; Next < Pointers.size(); ++Next) {
      const Value *Pointer = Pointers[Next].first;
      InRegion = Pointers[Next].second;
      IsIndirect = Next != 0;
      for (const Use *U : usesWithin(*Pointer))
        visit(*U);
    }
  }

  Flow Found;

private:
  void add(const Value &Pointer, unsigned IsInRegion) {
    Pointers.insert({&Pointer, IsInRegion});
  }
  void passToRuntime() { Found.WrittenInRegion |= InRegion != 0; }
  void write() {
    Found.WrittenInRegion |= InRegion != 0;
    Found.WrittenIndirectly |= IsIndirect;
  }
  void escape() {
    Found.Escapes = true;
    write();
  }

  void visit(const Use &U) {
    const auto &I = *cast<Instruction>(U.getUser());
    if (isStoredValue(U))
      return visitStore(cast<StoreInst>(I));
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return visitCall(*Call, U);
    if (isa<PHINode, SelectInst>(I))
      return add(I, InRegion);
    if (isa<ReturnInst>(I))
      return visitReturn(*I.getFunction());
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && U.getOperandNo() != 0)
      return escape();
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, ICmpInst>(
            I))
      return escape();
    Found.ReadAtomically |= I.isAtomic() && !I.use_empty();
    if (!isa<LoadInst, ICmpInst>(I))
      write();
  }

  void visitReturn(const Function &F) {
    if (!F.hasLocalLinkage() && !F.hasLinkOnceLinkage())
      escape();
    for (const User *U : F.users())
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == &F)
        add(*Call, InRegion);
  }

  void visitCall(const CallBase &Call, const Use &U) {
    if (!Call.isArgOperand(&U) || isa<LifetimeIntrinsic>(Call))
      return;
    const unsigned Index = U.getOperandNo();
    const Function *Callee = Call.getCalledFunction();
    if (Call.isByValArgument(Index))
      return;
    if (isRuntimeCall(Call))
      return passToRuntime();
    if (Callee && !Callee->isDeclaration() && Index < Callee->arg_size())
      return add(*Callee->getArg(Index), InRegion);
    if (!Call.doesNotCapture(Index))
      return escape();
    if (!Call.onlyReadsMemory(Index))
      write();
  }

  /// A local variable that holds the address is followed too, unless its own
  /// address goes anywhere but to the runtime.
  void visitStore(const StoreInst &Store) {
    int64_t Offset = 0;
    const Value *Holder = GetPointerBaseWithConstantOffset(
        Store.getPointerOperand(), Offset, Store.getDataLayout());
    if (!isa<AllocaInst>(Holder))
      return escape();
    for (const Use *U : usesWithin(*Holder)) {
      const auto &I = *cast<Instruction>(U->getUser());
      if (isa<LoadInst>(I) && I.getType()->isPointerTy())
        add(I, InRegion);
      else if (const auto Parallel = kmpc::ParallelCall::match(&I))
        enterRegion(*Parallel, Offset / kmpc::ParallelCall::CaptureBytes);
      else if (kmpc::isCall(&I, Fn::TeamsReduce))
        Found.ReducedByTeams = true;
      else if (isRuntimeCall(I))
        passToRuntime();
      else if (!isa<StoreInst, LifetimeIntrinsic>(I) || isStoredValue(*U))
        escape();
    }
  }

  void enterRegion(kmpc::ParallelCall Parallel, uint64_t Capture) {
    const uint64_t Index = kmpc::ParallelCall::FirstCapture + Capture;
    const Function *Region = Parallel.region();
    Found.EntersRegion = true;
    if (Region && Index < Region->arg_size() && !Parallel.takesList())
      add(*Region->getArg(Index), true);
    else
      Found.WrittenInRegion = true;
  }

  /// Each with whether it is a value of a parallel region.
  SetVector<std::pair<const Value *, unsigned>> Pointers;
  unsigned InRegion = false;
  bool IsIndirect = false;
};

} // namespace

Flow followAddress(const Value &Variable) { return Follower(Variable).Found; }

SmallVector<Value *> findCommonVariables(Function &Kernel) {
  SmallVector<Value *> Variables;
  if (!getAssumptions(Kernel).contains(marks::ThreadsTalk))
    return Variables;
  for (Function *Part : kmpc::findTeamCode(Kernel))
    for (Instruction &I :
         make_filter_range(instructions(Part), kmpc::isVariable))
      if (const Flow Address = followAddress(I);
          (Address.ReadAtomically ||
           (Address.WrittenInRegion && isa<AllocaInst>(I))) &&
          !Address.ReducedByTeams)
        Variables.push_back(&I);
  return Variables;
}

} // namespace xteam
