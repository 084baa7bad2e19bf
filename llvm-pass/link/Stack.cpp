// NVIDIA's driver gives a kernel whose stack it cannot size 1 KiB, or as much
// as any kernel before it has needed. So an image with such a kernel gets a
// constructor with a large frame, which libomptarget runs when it loads it.

#include "link/Link.h"

#include "support/CallGraph.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/Policy.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace xteam::link {

/// Zero if the stack of `Kernel` has a bound.
static uint64_t stackToReserve(Function &Kernel, WholeCallGraph &Graph,
                               const FunctionSet &Recursive) {
  FunctionSet Reached = Graph.from(Kernel);
  Reached.insert(&Kernel);
  uint64_t Bytes = policy::SpareStackBytes, RecursiveBytes = 0;
  bool HasBound = true;
  for (Function *F : Reached) {
    const bool IsRecursive = Recursive.contains(F);
    HasBound &= !IsRecursive;
    for (const AllocaInst *Local : allOf<AllocaInst>(*F)) {
      HasBound &= Local->isStaticAlloca();
      if (const auto Size = Local->getAllocationSize(F->getDataLayout())) {
        Bytes += *Size;
        RecursiveBytes += IsRecursive ? *Size * policy::ReservedActivations : 0;
      }
    }
  }
  Bytes += std::min(RecursiveBytes, policy::MaxReservedRecursiveBytes);
  return HasBound ? 0 : std::min(Bytes, maxVariableBytes(Kernel));
}

void reserveStack(Module &M) {
  WholeCallGraph Graph(M);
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

  IRBuilder<> B(addFunctionLike(
      *Neediest, FunctionType::get(Type::getVoidTy(M.getContext()), false),
      "__xteam_reserve_stack"));
  // The frame's address escapes, or ptxas would drop it.
  auto *Address = new GlobalVariable(
      M, B.getPtrTy(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(B.getPtrTy()), "__xteam_reserved_stack");
  B.CreateStore(B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Most)), Address,
                /*isVolatile=*/true);
  appendToGlobalCtors(M, B.CreateRetVoid()->getFunction(),
                      /*Priority=*/0);
}

} // namespace xteam::link
