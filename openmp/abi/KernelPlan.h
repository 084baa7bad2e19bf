// The contract between the plugin, which rewrites a kernel, and the host
// library, which launches it. The plugin's host half reads each plan from the
// device code in the same object file and hands it to __xteam_launch_kernel.

#ifndef XTEAM_ABI_KERNELPLAN_H
#define XTEAM_ABI_KERNELPLAN_H

#include <stdint.h>

namespace xteam::abi {

/// How a kernel spreads its iterations over threads.
enum class LoopShape : uint32_t {
  /// Left as clang made it: no extra arguments, and libomptarget's scratch.
  Plain,
  /// `distribute parallel for`: the iterations go to all threads of the grid.
  Grid,
  /// `distribute` alone: each thread stands for a team. If the user fixed the
  /// team count, the launch must have one thread per team.
  Flat,
  /// `distribute` around `parallel`: the trip count is that of the outer loop,
  /// and the kernel gives each of its iterations to some lanes or to a team.
  Rows,
};

/// A pointer argument that holds reduction results and nothing else. It may
/// point to pinned host memory without slowing the loop.
struct ResultPlan {
  /// Position among the map entries that are kernel arguments.
  uint32_t Argument;
  /// The bytes at [base + CarriedOffset, + CarriedBytes) can travel in the
  /// carried words from FirstWord on. Zero bytes: the kernel reads the pointer.
  uint32_t CarriedOffset;
  uint32_t CarriedBytes;
  uint32_t FirstWord;
  /// Nonzero if every thread reads the old value (`omp_orig`). Then pinned
  /// memory is for launches that also carry the value.
  uint32_t ReadByAllThreads;
};

inline constexpr uint32_t MaxResults = 16;
inline constexpr uint32_t MaxCarriedWords = 32;

struct KernelPlan {
  LoopShape Shape;
  /// Scratch bytes for each team. Any content.
  uint32_t TeamBytes;
  /// Scratch bytes that are zero before a launch; the kernel leaves them zero.
  uint32_t ZeroedBytes;
  /// Nonzero if the kernel understands AtomicFinish.
  uint32_t CanFinishAtomically;
  uint32_t CarriedWords;
  uint32_t NumResults;
  ResultPlan Results[MaxResults];

  // The rest only guides the choice of a launch. A kernel is right at any team
  // count, and at any team size up to MaxThreads.

  uint32_t MaxThreads;
  /// Bytes that one iteration loads and stores, as far as the pass can tell.
  uint32_t BytesPerIteration;
  /// Rough count of instructions in one iteration. Calls and inner loops of
  /// unknown length count as many.
  uint32_t WorkPerIteration;
  /// Consecutive iterations that one thread takes at a time.
  uint32_t GroupWidth;
  /// Size of all reduction items together; zero without a reduction.
  uint32_t AccumulatorBytes;
  /// Estimate of the 32-bit registers that a thread needs.
  uint32_t Registers;
};

/// A rewritten kernel takes these 64-bit arguments after clang's, and then
/// CarriedWords more. Both scratch pointers are aligned to 16 bytes, belong to
/// this launch alone, and may be null where their size is zero.
enum ExtraArgument : uint32_t {
  ZeroedScratch,
  TeamScratch,
  Flags,
  NumExtraArguments,
};

enum LaunchFlag : uint64_t {
  /// A clause or OMP_NUM_TEAMS set the team count, so the program may rely on
  /// it.
  UserTeamCount = 1U << 0,
  /// Teams merge with atomics, in place of the last team's tree.
  AtomicFinish = 1U << 1,
  /// Shifted left by N: the old value of Results[N] is in the carried words.
  FirstResultCarried = 1U << 8,
};

} // namespace xteam::abi

/// Takes the place of __tgt_target_kernel, whose arguments come first, for each
/// kernel that was rewritten or has a reduction across teams.
extern "C" int __xteam_launch_kernel(void *Location, int64_t Device,
                                     int32_t NumTeams, int32_t ThreadLimit,
                                     void *Region, void *KernelArguments,
                                     const xteam::abi::KernelPlan *Plan,
                                     const char *KernelName);

#endif
