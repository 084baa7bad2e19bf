// LLVM's alias analyses, for accesses that any two threads or iterations make.

#ifndef XTEAM_SUPPORT_ALIASING_H
#define XTEAM_SUPPORT_ALIASING_H

#include "support/LoopAnalyses.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"

namespace xteam {

class Aliasing {
public:
  Aliasing(Function &F, LoopAnalyses &Of)
      : ByObject(F.getDataLayout(), F, Of.TLI, Of.Assumptions, &Of.DT),
        ByType(/*UsingTypeSanitizer=*/false), Both(Of.TLI) {
    Both.addAAResult(ByType);
    Both.addAAResult(ByObject);
  }

  /// True also for calls, whose accesses are not known.
  bool mayOverlap(const Instruction &A, const Instruction &B) {
    const auto First = MemoryLocation::getOrNone(&A),
               Second = MemoryLocation::getOrNone(&B);
    // Offsets tell nothing, as they differ from one iteration to the next.
    const auto Anywhere = [](const MemoryLocation &Place) {
      return MemoryLocation::getBeforeOrAfter(getUnderlyingObject(Place.Ptr),
                                              Place.AATags);
    };
    return !First || !Second ||
           !Both.isNoAlias(Anywhere(*First), Anywhere(*Second));
  }

  bool mayOverlapAny(const Instruction &A, ArrayRef<Instruction *> Others) {
    return any_of(Others, [&](Instruction *B) { return mayOverlap(A, *B); });
  }

private:
  BasicAAResult ByObject;
  TypeBasedAAResult ByType;
  AAResults Both;
};

} // namespace xteam

#endif
