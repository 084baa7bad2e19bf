// How the program's teams and threads meet the hardware's.

#ifndef XTEAM_FUSE_MODEL_MAPPING_H
#define XTEAM_FUSE_MODEL_MAPPING_H

#include "KernelPlan.h"
#include "LLVM.h"

namespace xteam::fuse {

/// A *group* is the hardware's threads that stand for one of the program's
/// teams or threads: one thread, some lanes of a wave, or a whole team.
enum class Mapping {
  /// `distribute parallel for` alone. Teams and threads are the hardware's.
  Grid,
  /// The same, amid code that a main thread would run for its team. All threads
  /// repeat that code.
  GridWithTeamCode,
  /// `distribute` without a parallel region. A thread stands for a team. Also
  /// `parallel for` without `teams`, where it stands for a thread.
  ThreadPerTeam,
  /// `distribute` around parallel regions. A group stands for a team, and all
  /// its threads repeat the team's code. Also a Grid loop around regions, each
  /// of whose threads counts as a team.
  GroupPerTeam,
  /// A Grid loop whose serial inner loop is spread over lanes. A group stands
  /// for a thread.
  GroupPerThread,
  /// Any regions and loops. Teams and threads are the hardware's, and all
  /// threads repeat the team's code.
  TeamPerTeam,
};

StringRef nameOf(Mapping Map);
abi::LoopShape shapeOf(Mapping Map);

/// Whether the program's teams are the hardware's. The reduction of their
/// parallel loop is then the team step.
inline bool keepsTeams(Mapping Map) {
  return Map != Mapping::ThreadPerTeam && Map != Mapping::GroupPerTeam;
}

/// Whether all threads of a group run what one would run for its team, each
/// with its own copy of the team's variables.
inline bool repeatsTeamCode(Mapping Map) {
  return Map == Mapping::GridWithTeamCode || Map == Mapping::GroupPerTeam ||
         Map == Mapping::TeamPerTeam;
}

/// Whether each iteration of the outer loop, a *row*, goes to a group whose
/// width is chosen at run time.
inline bool hasRows(Mapping Map) {
  return Map == Mapping::GroupPerTeam || Map == Mapping::GroupPerThread;
}

/// The width of this thread's group, as abi::WholeTeam describes it. With rows
/// it is a placeholder until the loops are emitted.
Value *groupWidth(IRBuilderBase &B, Mapping Map);
SmallVector<CallInst *> findPendingWidths(Function &F);

/// How many teams share a row. It is a placeholder until the loops are emitted.
Value *rowParts(IRBuilderBase &B);
SmallVector<CallInst *> findPendingParts(Function &F);

/// Ends the team's part in the kernel unless `Stays` holds. Until
/// `emitReturns`, that is no return, so no step puts the kernel's last code
/// there.
void leaveUnless(IRBuilderBase &B, Value *Stays);
void emitReturns(Function &F);

Value *leadsGroup(IRBuilderBase &B, Mapping Map);
void syncGroupBefore(Instruction *I, Mapping Map);
/// For a write that all threads of a group reach with the same operands.
void leaveToLeader(Instruction *Write, Mapping Map);

} // namespace xteam::fuse

#endif
