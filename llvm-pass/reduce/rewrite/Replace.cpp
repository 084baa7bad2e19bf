// Makes the finished kernel: its arguments, its limits and its name.

#include "Rewrite.h"

#include "PlanAttribute.h"
#include "SmallArrays.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {

/// NVIDIA's, for all threads of a team. AMD has twice as many.
static constexpr uint32_t RegistersPerTeam = 65536;
static constexpr uint32_t LargestTeam = 1024, SmallestLimit = 256;

static uint32_t estimateRegisters(const Kernel &K) {
  // ptxas trades the last loads in flight for registers, but not these.
  constexpr uint32_t Addressing = 28, MostForLoads = 24, WordBytes = 4;
  // A larger record is on the stack, which a small team keeps in the cache.
  const uint32_t Record =
      std::min<uint32_t>(K.Plan.TeamBytes, MaxRegisterBytes) / WordBytes;
  // The team step holds two records, and the loop one beside its loads.
  return Addressing + Record +
         std::max(Record, std::min(K.BytesInFlight / WordBytes, MostForLoads)) +
         K.BodyRegisters;
}

/// Clang's limit is a clause's or else below ours, so the larger is right.
static void chooseTeamLimit(Kernel &K) {
  K.Plan.MaxThreads = std::clamp<uint32_t>(
      std::max<int64_t>(bit_floor(RegistersPerTeam / estimateRegisters(K)),
                        readField(K.Environment, MaxThreadsField)),
      SmallestLimit, LargestTeam);
  // Teams that wait for each other must not become lanes of one wave.
  if (K.Waits && K.Plan.Shape == abi::LoopShape::Flat)
    K.Plan.MaxThreads = 1;
}

/// `Args` stand for the first arguments of `From`; it uses no others.
static void moveBody(Function &From, Function &To, ArrayRef<Value *> Args) {
  To.splice(To.end(), &From);
  To.setSubprogram(From.getSubprogram());
  From.setSubprogram(nullptr);
  for (auto [Old, New] : zip(From.args(), Args)) {
    New->takeName(&Old);
    Old.replaceAllUsesWith(New);
  }
}

/// Runs the body as one parallel region, where any OpenMP call has its answer.
static void runAsRegion(Kernel &K, Function &Final) {
  Module &M = *Final.getParent();
  IRBuilder<> B(M.getContext());
  Type *Pointer = B.getPtrTy();
  auto *Packed =
      StructType::get(M.getContext(), Final.getFunctionType()->params());
  Function *Region = Function::Create(
      FunctionType::get(B.getVoidTy(), {Pointer, Pointer, Pointer}, false),
      GlobalValue::InternalLinkage, Final.getName() + "_region", M);
  Region->addFnAttrs(codeAttributes(Final));
  Region->addFnAttr(Attribute::AlwaysInline);
  B.SetInsertPoint(K.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<Value *> Args;
  for (const Argument &Arg : Final.args())
    Args.push_back(
        B.CreateLoad(Arg.getType(), B.CreateStructGEP(Packed, Region->getArg(2),
                                                      Arg.getArgNo())));
  moveBody(K.F, *Region, Args);

  OpenMPIRBuilder OpenMP(M);
  OpenMP.initialize();
  auto Call = [&](omp::RuntimeFunction Which, SmallVector<Value *> Passed) {
    for (Value *&Arg : Passed)
      if (Arg->getType()->isPointerTy())
        Arg = B.CreateAddrSpaceCast(Arg, Pointer);
    B.CreateCall(OpenMP.getOrCreateRuntimeFunction(M, Which), Passed);
  };
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", &Final));
  B.SetCurrentDebugLocation({});
  Value *Arguments = B.CreateAlloca(Packed);
  Value *Captures = B.CreateAlloca(Pointer);
  for (Argument &Arg : Final.args())
    B.CreateStore(&Arg, B.CreateStructGEP(Packed, Arguments, Arg.getArgNo()));
  B.CreateStore(B.CreateAddrSpaceCast(Arguments, Pointer), Captures);
  Value *Location = K.Environment.getInitializer()->getAggregateElement(1);
  Value *Default = B.getInt32(UINT32_MAX);
  Call(omp::OMPRTL___kmpc_target_init, {&K.Environment, Final.getArg(0)});
  Call(omp::OMPRTL___kmpc_parallel_60,
       {Location, B.getInt32(0), B.getInt32(1), Default, Default, Region,
        Constant::getNullValue(Pointer), Captures, B.getInt64(1),
        B.getInt32(0)});
  Call(omp::OMPRTL___kmpc_target_deinit, {});
  B.CreateRetVoid();
}

static void setLimits(Kernel &K, Function &Final) {
  writeField(K.Environment, UseStateMachineField, 0);
  writeField(K.Environment, ModeField, SpmdModeBit);
  writeField(K.Environment, MaxThreadsField, K.Plan.MaxThreads);
  // Without these libomptarget allocates nothing for a launch.
  writeField(K.Environment, ReductionBytesField, 0);
  writeField(K.Environment, ReductionRecordsField, 0);
  Final.removeFnAttr("nvvm.maxntid");
  OpenMPIRBuilder::writeThreadBoundsForKernel(
      Final.getParent()->getTargetTriple(), Final, 1, K.Plan.MaxThreads);
}

Function &replaceKernel(Kernel &K) {
  chooseTeamLimit(K);
  const size_t NumArgs =
      K.F.arg_size() - abi::MaxCarriedWords + K.Plan.CarriedWords;
  Function &Final = *Function::Create(
      FunctionType::get(K.F.getReturnType(),
                        K.F.getFunctionType()->params().take_front(NumArgs),
                        /*isVarArg=*/false),
      K.F.getLinkage(), rewrittenName(K.Original.getName(), K.Plan),
      K.F.getParent());
  Final.copyAttributesFrom(&K.F);
  K.Environment.setName(Final.getName() + "_kernel_environment");
  setLimits(K, Final);
  if (K.NeedsRuntimeState)
    runAsRegion(K, Final);
  else
    moveBody(K.F, Final,
             SmallVector<Value *>(make_pointer_range(Final.args())));
  K.Original.replaceAllUsesWith(&Final);
  return Final;
}

} // namespace xteam
