// Clang passes a scalar to a region as a 64-bit word, stores that as a `long`,
// and then reads it as its own type. Where the read goes through a choice of
// pointers, as in `std::max`, type-based alias analysis finds the store dead.

#include "kmpc/Outlined.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

void untypeCapturedWords(Module &M) {
  for (Function &F : M) {
    if (!kmpc::isOutlinedByClang(F))
      continue;
    for (Argument &Word : F.args())
      for (User *U : Word.users())
        if (auto *Spill = dyn_cast<StoreInst>(U);
            Spill && Word.getType()->isIntegerTy(64)) {
          Spill->setMetadata(LLVMContext::MD_tbaa, nullptr);
        }
  }
}

} // namespace xteam::workarounds
