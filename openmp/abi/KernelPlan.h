// The contract between the plugin, which fuses a kernel, and the host library,
// which launches it. The host's compile reads each plan from the device code in
// the same object file and hands it to __xteam_launch_planned.

#ifndef XTEAM_ABI_KERNELPLAN_H
#define XTEAM_ABI_KERNELPLAN_H

#include "Formula.h"

namespace xteam::abi {

/// How a kernel spreads its iterations over threads.
enum class LoopShape : uint32_t {
  /// Not fused: no extra arguments, and libomptarget's scratch.
  Plain,
  /// `distribute parallel for`: the iterations go to all threads of the grid.
  Grid,
  /// `distribute` alone: each thread stands for a team. Under UserTeamCount,
  /// the launch must have one thread per team.
  Flat,
  /// `distribute` around `parallel`: the trip count is that of the outer loop,
  /// and the kernel gives each of its iterations to some lanes or to a team.
  Rows,
  /// The program's teams and threads are the hardware's, whatever they do.
  AsWritten,
};

/// What the program can tell of the team count that it has asked for.
enum class TeamCount : uint32_t {
  Exact,
  /// It could tell if more teams than that had iterations.
  AtMost,
  /// Nothing, so the count only bounds the launch.
  Hidden,
  /// It has no `teams`, and cannot tell that its threads are in many.
  NotAsked,
};

/// The threads that a kernel may give to a row.
enum class RowGroup : uint32_t {
  /// As many as it keeps busy, from one to a whole team.
  ByLength,
  /// The same up to a wave. The row is read once, so it need not fit a cache.
  OneWave,
  WholeTeam,
  /// Or MaxLanesPerRow, if the team has at most PortableTeamSize threads. Each
  /// group has its own copy of the team's variables in shared memory.
  WaveOrTeam,
  /// As few lanes as keep the device busy, since they add up the row in order.
  /// The team may have at most PortableTeamSize threads.
  FewLanes,
};

/// What a kernel does with the memory behind a small argument.
enum class ArgumentUse : uint32_t {
  /// One thread reads the old value and stores the result. It may be pinned
  /// host memory.
  Result,
  /// A result whose old value every thread reads (`omp_orig`). Pinned memory is
  /// for launches that also carry the value.
  ResultReadByAll,
  /// The same for one that atomics update, which not every GPU can do in pinned
  /// memory. Carrying it regroups the updates, so it is not for a launch that
  /// keeps their order.
  AtomicTotal,
  /// The last team reads and stores exactly CarriedBytes, which are never
  /// carried. It may be pinned host memory. See BinsStartAtZero.
  Bins,
  /// Only read. If its bytes are carried, the kernel does not use the pointer.
  Input,
};

/// A pointer argument whose data need not be copied to the device. Data is
/// *carried* if it travels in the kernel's extra arguments.
struct ArgumentPlan {
  /// Among the map entries that are kernel arguments.
  uint32_t Position;
  /// The bytes at [base + CarriedOffset, + CarriedBytes) can travel in the
  /// carried words from FirstWord on. Zero bytes: the kernel reads the pointer.
  uint32_t CarriedOffset;
  uint32_t CarriedBytes;
  uint32_t FirstWord;
  ArgumentUse Use;
  /// Zero if a kernel that reads any carried byte reads the first or the last.
  /// Otherwise its reads start at multiples of this from the first.
  uint32_t ReadSpacing = 0;
};

/// Data of this size or less is on the device as a whole if its first byte is.
inline constexpr uint32_t LargestScalarBytes = 8;

inline constexpr uint32_t MaxPlannedArguments = 16;
inline constexpr uint32_t MaxCarriedWords = 64;

struct KernelPlan {
  LoopShape Shape;
  TeamCount Counting;
  /// The `num_threads` of all regions, if the kernel leaves it to the launch.
  Formula TeamSize;
  /// Scratch bytes for each team. Any content.
  uint32_t TeamBytes;
  /// Scratch bytes that are zero before a launch; the kernel leaves them zero.
  uint32_t ZeroedBytes;
  /// Nonzero if the kernel understands AtomicFinish.
  uint32_t CanFinishAtomically;
  /// Nonzero if the kernel sets word 0 of the mailbox to 1 once all that it
  /// writes is visible to the system.
  uint32_t SignalsEnd;
  /// Nonzero if the kernel writes nothing but results that can be carried, in
  /// this many words from 0 on. See ResultsInMailbox.
  uint32_t MailedWords;
  uint32_t CarriedWords;
  uint32_t NumArguments;
  ArgumentPlan Arguments[MaxPlannedArguments];

  // The rest may differ between the targets of one build. But for the last
  // field it only guides the choice of a launch: a kernel is right at any team
  // count, and at any team size up to MaxThreads.

  uint32_t MaxThreads;
  /// Dynamic shared memory that would speed up the bins, beside at most
  /// StaticSharedBytes. See DynamicSharedShift.
  uint32_t WantedSharedBytes;
  uint32_t StaticSharedBytes;
  /// Bytes that one iteration loads and stores, as far as the pass can tell.
  uint32_t BytesPerIteration;
  /// Rough count of instructions in one iteration. Calls and inner loops of
  /// unknown length count as many.
  uint32_t WorkPerIteration;
  /// Nonzero if each thread runs a loop of its own in an iteration, which may
  /// then take any time.
  uint32_t HasInnerLoop;
  /// Consecutive iterations that one thread takes at a time.
  uint32_t RunLength;
  /// The same for the blocks of a loop nest, which needs enough for half of its
  /// threads to use them. Zero without blocks.
  uint32_t BlockIterations;
  /// For a kernel without `teams`, whose loop the compiler does not count.
  Formula TripCount;
  /// With rows: the iterations of the first row's first loop, and how many of
  /// them
  /// keep a lane busy.
  Formula RowLength;
  uint32_t LengthPerLane;

  RowGroup Groups;
  /// Nonzero if the kernel understands SplitRows.
  uint32_t CanSplitRows;
  /// Size of all reduction items together; zero without a reduction.
  uint32_t AccumulatorBytes;
  /// Of those, the arrays that are bins.
  uint32_t BinBytes;
  /// Nonzero if an iteration reads elements that other iterations read too, at
  /// fixed distances from its own, as a stencil does.
  uint32_t ReadsNeighbours;
  /// How many of the kernel's parameters are the program's variables.
  uint32_t NumVariables;
};

/// A fused kernel takes these 64-bit arguments after the program's variables,
/// and then CarriedWords more. Both scratch pointers are aligned to
/// ScratchAlignment, belong to this launch alone, and may be null where their
/// size is zero.
enum ExtraArgument : uint32_t {
  ZeroedScratch,
  TeamScratch,
  /// Zeroed 64-bit words in pinned host memory, or null.
  Mailbox,
  Flags,
  NumExtraArguments,
};

inline constexpr uint32_t ScratchAlignment = 16;

enum LaunchFlag : uint64_t {
  /// A clause or OMP_NUM_TEAMS set the team count, and the program may rely on
  /// it.
  UserTeamCount = 1U << 0,
  /// Teams merge with atomics, in place of the last team's tree.
  AtomicFinish = 1U << 1,
  /// The old values of all Bins arguments are zero, and need not be read.
  BinsStartAtZero = 1U << 2,
  /// With all results carried, asks for their final words in place of the
  /// signal, which saves a fence: the 32-bit half H arrives in word H of the
  /// mailbox, with MailboxMark. The results' pointers are not used.
  ResultsInMailbox = 1U << 3,
  /// As UserTeamCount, for the size of a team.
  UserTeamSize = 1U << 4,
  /// There are several teams for each of at most MaxSplitRows rows.
  SplitRows = 1U << 5,
  /// Shifted left by N: the data of Arguments[N] is in the carried words.
  FirstArgumentCarried = 1U << 8,
};

inline constexpr uint32_t MaxSplitRows = 512;
/// The most blocks of a loop nest that a thread takes one below the other.
inline constexpr uint32_t MaxBlocksPerStrip = 32;

inline constexpr uint64_t MailboxMark = uint64_t{1} << 32;

/// The flags hold, from this bit on, the bytes of dynamic shared memory that
/// the launch gives to the bins. Results do not depend on it.
inline constexpr uint32_t DynamicSharedShift = 32;

} // namespace xteam::abi

/// Counts the calls of libomptarget that may change a Fortran descriptor on a
/// device. The plugin adds to it before those that bypass the host library.
extern "C" uint64_t __xteam_map_changes;

#endif
