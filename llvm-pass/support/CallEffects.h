// What a call that was not inlined can learn or do.

#ifndef XTEAM_SUPPORT_CALLEFFECTS_H
#define XTEAM_SUPPORT_CALLEFFECTS_H

#include "LLVM.h"

namespace xteam {

/// Ordered: each can do more than the one before.
enum class CallKind {
  /// At most reads and writes through its arguments.
  Computes,
  /// May touch any memory, print, or end the program.
  Acts,
  /// Tells which team calls it.
  ObservesTeam,
  /// Is OpenMP's routine for the thread's number, or for how many there are.
  AsksThread,
  /// Tells in another way which thread calls it, or communicates with others.
  ObservesThread,
  /// May do anything, and may need the runtime's state.
  Unknown,
};

CallKind classify(const CallBase &Call);

/// Whether only its definition can tell what a call does.
bool needsDefinition(const CallBase &Call);

/// Marks a variable in shared memory that stands for a local one of a team.
inline constexpr StringLiteral TeamVariableAttribute = "xteam-team-variable";

/// Whether `I` names another variable in shared memory, of which each team has
/// a copy that outlives its iterations.
bool usesSharedMemory(const Instruction &I);

/// Vendor maths. It is never inlined, so that all targets see the same loop.
bool isMathCall(const Instruction &I);

} // namespace xteam

#endif
