#include "fuse/launch/Launch.h"

#include "support/Emit.h"

namespace xteam::fuse {

/// An input that is on the device, and so is not carried, may be written
/// through another pointer. Each read therefore stays where it is:
///
///   value = is_carried ? load from the words : load from memory
static void readFromCopy(const PlainArgument &Input, const CarriedCopy &Copy) {
  for (const Access &A : Input.Accesses) {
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

void carryInputs(const Kernel &K, ArgumentPlans &Plans) {
  for (const PlainArgument &Each : findPlainArguments(K))
    if (!Each.isWritten())
      if (const auto Copy = Plans.add(K, Each, abi::ArgumentUse::Input))
        readFromCopy(Each, *Copy);
}

} // namespace xteam::fuse
