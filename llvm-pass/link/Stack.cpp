// NVIDIA's driver gives a kernel whose stack it cannot size 1 KiB, or as much
// as any kernel before it has needed. So an image with such a kernel gets a
// constructor with a large frame, which libomptarget runs when it loads it.

#include "link/Link.h"
#include "link/Reach.h"
#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace xteam;

/// What libomptarget gives such a kernel on AMD's GPUs.
static constexpr uint64_t SpareBytes = 16 << 10;

/// A recursive function's variables count this often, within a bound: the
/// driver sets the stack aside for every thread that the GPU can hold.
static constexpr uint64_t Activations = 32, MaxRecursiveBytes = 32 << 10;

/// Zero if the stack of `Kernel` has a bound.
static uint64_t stackToReserve(Function &Kernel, Reach &Graph,
                               const FunctionSet &Recursive) {
  FunctionSet Reached = Graph.from(Kernel);
  Reached.insert(&Kernel);
  uint64_t Bytes = SpareBytes, RecursiveBytes = 0;
  bool HasBound = true;
  for (Function *F : Reached) {
    const bool IsRecursive = Recursive.contains(F);
    HasBound &= !IsRecursive;
    for (const Instruction &I : instructions(F))
      if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
        HasBound &= Local->isStaticAlloca();
        if (const auto Size = Local->getAllocationSize(F->getDataLayout())) {
          Bytes += *Size;
          RecursiveBytes += IsRecursive ? *Size * Activations : 0;
        }
      }
  }
  Bytes += std::min(RecursiveBytes, MaxRecursiveBytes);
  return HasBound ? 0 : std::min(Bytes, repair::maxStackBytes(Kernel));
}

void link::reserveStack(Module &M) {
  Reach Graph(M);
  FunctionSet Recursive;
  for (Function &F : M)
    if (Graph.isRecursive(F))
      Recursive.insert(&F);
  uint64_t Most = 0;
  Function *Neediest = nullptr;
  for (Function &Kernel : M)
    if (Kernel.hasKernelCallingConv())
      if (const uint64_t Bytes = stackToReserve(Kernel, Graph, Recursive);
          Bytes > Most) {
        Most = Bytes;
        Neediest = &Kernel;
      }
  if (!Neediest)
    return;

  IRBuilder<> Builder(repair::addFunctionLike(
      *Neediest, FunctionType::get(Type::getVoidTy(M.getContext()), false),
      "__xteam_reserve_stack"));
  // The frame's address escapes, or ptxas would drop it.
  auto *Address = new GlobalVariable(
      M, Builder.getPtrTy(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(Builder.getPtrTy()), "__xteam_reserved_stack");
  Builder.CreateStore(
      Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), Most)), Address,
      /*isVolatile=*/true);
  appendToGlobalCtors(M, Builder.CreateRetVoid()->getFunction(),
                      /*Priority=*/0);
}
