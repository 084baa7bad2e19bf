// The steps that only make a kernel faster. XTEAM_DISABLE turns each off, so
// that a wrong result can be traced to one of them. Mailing needs the signal
// and carried results, and wide accesses need tiles.

#ifndef XTEAM_FUSE_MODEL_STEPS_H
#define XTEAM_FUSE_MODEL_STEPS_H

#include "LLVM.h"
#include "support/Switches.h"

namespace xteam::fuse {

enum class Step {
  Divisions,
  Unrolling,
  DropSchedules,
  SpreadInnerLoop,
  SpreadLoneLoop,
  StageSums,
  SplitRows,
  DropBarriers,
  DeferAtomics,
  StridingLoops,
  Blocks,
  Bins,
  AtomicFinish,
  SelectElements,
  Signal,
  CarryResults,
  MailResults,
  Tiles,
  WideAccesses,
  CarryInputs,
};

inline constexpr StringLiteral StepNames[] = {
    "divisions",         "unrolling",        "drop-schedules",
    "spread-inner-loop", "spread-lone-loop", "stage-sums",
    "split-rows",        "drop-barriers",    "defer-atomics",
    "striding-loops",    "blocks",           "bins",
    "atomic-finish",     "select-elements",  "signal",
    "carry-results",     "mail-results",     "tiles",
    "wide-accesses",     "carry-inputs"};
static_assert(std::size(StepNames) ==
              static_cast<size_t>(Step::CarryInputs) + 1);

inline bool isEnabled(Step Which) {
  return !isDisabled(StepNames[static_cast<size_t>(Which)]);
}

} // namespace xteam::fuse

#endif
