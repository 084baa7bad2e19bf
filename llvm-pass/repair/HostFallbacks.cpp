// The host's version of a target region is inlined beside the launch. A large
// local array then overflows the host's stack, though only the device uses it.

#include "reduce/support/Memory.h"
#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static bool isLargeLocal(Instruction &I) {
  constexpr uint64_t MaxInlinedBytes = 64 << 10;
  auto *Local = dyn_cast<AllocaInst>(&I);
  return Local && Local->isStaticAlloca() &&
         xteam::bytesOf(*Local) > MaxInlinedBytes;
}

bool xteam::repair::keepLargeFallbacksApart(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (F.getName().starts_with("__omp_offloading_") &&
        any_of(instructions(F), isLargeLocal)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      Changed = true;
    }
  return Changed;
}
