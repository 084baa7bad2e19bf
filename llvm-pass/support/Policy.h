// Every threshold by which the plugin decides, with its reason. No result is
// right or wrong by them, but those for loops and items can change the order in
// which floating-point values combine. None depends on the GPU, except where it
// says so, so that all targets get the same order.

#ifndef XTEAM_SUPPORT_POLICY_H
#define XTEAM_SUPPORT_POLICY_H

#include <cstdint>

namespace xteam::policy {

// Inlining. Sizes count unoptimised instructions; about a fifth remain.

/// LLVM's own inliner would copy a function of this size into every caller too.
inline constexpr uint64_t SmallFunctionSize = 400;
/// Bounds the compile time that all copies of a larger function take.
inline constexpr uint64_t MaxSizeOfAllCopies = 24000;
/// A function is copied into one kernel again only if it is this small with all
/// that it calls, since copies of calls multiply. The budget is for a kernel.
inline constexpr uint64_t MaxRepeatedSize = 1000, RepeatBudget = 20000;
/// Variables of this size or more must not add up on the stack when their
/// functions are inlined. Smaller ones mostly become registers.
inline constexpr uint64_t LargeVariableBytes = 64;
/// Without optimisation, the variables of inlined calls never share a place.
inline constexpr uint64_t UnoptimisedStackBudget = 4 << 10;
/// The reduction tree has a dozen levels, and each gets a copy of the combiner.
inline constexpr unsigned MaxInlinedCombinerSize = 600;
/// The same for the helpers of a kernel that is not fused, which also hold a
/// copy of the items.
inline constexpr uint64_t MaxInlinedHelperBytes = 16;
/// An update of an exact sum is a hundred instructions, so more become calls.
inline constexpr unsigned MaxInlinedSumUpdates = 32;

// Unrolling short loops, which lets their arrays become registers.

/// One for each word of the largest record in registers.
inline constexpr unsigned MaxUnrolledTrips = 96;
/// These bound the compile time, for one loop and for all loops of a function.
inline constexpr uint64_t MaxUnrolledInstructions = 2000, UnrollBudget = 6000;

// Reduction items

/// The team step holds two records, and a thread has 255 registers.
inline constexpr uint64_t MaxRegisterBytes = 384;
/// A thread's stack holds four copies of a larger record.
inline constexpr uint64_t MaxRecordBytes = 64 << 10;
/// In registers, an access with a variable index costs two instructions for
/// each element. An exact sum's bin costs several atomics, and others' one.
inline constexpr uint64_t MaxSelectedElements = 32,
                          MaxSelectedElementsOfFastBins = 8;
/// More choices in a kernel would take longer to run, and to compile, than
/// accesses to the stack.
inline constexpr uint64_t MaxElementChoices = 1024;
/// Each item is one atomic for each team, and a few cost less than the tree.
inline constexpr unsigned MaxAtomicItems = 4;
/// The host library keeps this memory between launches.
inline constexpr uint64_t MaxGlobalBinBytes = 200 << 20;
/// NVIDIA allows 48 KiB of static shared memory, and the runtime needs some.
/// The team's variables come first, and bins get the rest.
inline constexpr uint64_t MaxStaticSharedBytes = 40 << 10;
/// One for each bank of shared memory.
inline constexpr uint32_t MaxBinCopies = 32;
/// Digits of an exact sum in shared memory: three for a value, one for its
/// sums, and one on each side for smaller and larger values.
inline constexpr uint32_t MaxSumWindow = 6;

/// Each address that atomics update becomes an item, in every thread's
/// registers.
inline constexpr unsigned MaxAtomicTotals = 16;

// Tiles

/// The widest access that one thread can make.
inline constexpr unsigned VectorBytes = 16;
inline constexpr unsigned CacheLineBytes = 128;
/// An iteration that walks further than this holds too many registers.
inline constexpr int64_t MaxStreamStride = 512;
/// Enough loads in flight to cover the memory's latency with half the threads
/// that a compute unit can hold. A row's are in flight for only a part of its
/// time, so it needs more.
inline constexpr unsigned WantedBytesInFlight = 64, WantedRowBytesInFlight = 96;
/// They all take registers, the ones that hit the cache too.
inline constexpr unsigned MaxBytesInFlight = 160, MaxTileDepth = 8;
/// Each iteration also holds the arithmetic of its addresses in registers. With
/// more instructions than this at the top of a tile, the depth is halved.
inline constexpr unsigned MaxEarlyForFullDepth = 24;
/// Without loads, a few iterations at once still hide the arithmetic's latency.
inline constexpr unsigned ArithmeticDepth = 4;
/// The old values of bins may come over the bus.
inline constexpr unsigned FinishDepth = 4;
/// Keeps a tile in the instruction cache. Wide accesses are worth twice this.
inline constexpr unsigned MaxTileWork = 640;
/// Each copy of a maths function is compiled again. This counts exponentials.
inline constexpr unsigned MaxTileCallBulk = 8;

/// A serial loop with a smaller constant step does not stride over a team.
inline constexpr unsigned MinStridingStep = 32;
/// A shorter one is over before tiles have been set up.
inline constexpr unsigned MinTiledOwnTrips = 12;
/// Tiles triple a loop's code, so only the first of a kernel's loops get them.
inline constexpr unsigned MaxTiledOwnLoops = 8;

/// Threads that follow a shorter innermost loop would not fill a sector.
inline constexpr unsigned MinBlockColumns = 16;
/// In a shorter row, wide blocks would leave too much of it to the edges.
inline constexpr unsigned MinBlocksPerRow = 24;
inline constexpr unsigned MaxBlockIterations = 16;

// Rows

/// A serial loop that is never longer than this stays with its thread.
inline constexpr unsigned MaxUnsharedTrips = 16;
/// Each serial loop that lanes share is compiled several times.
inline constexpr unsigned MaxSharedLoops = 4;
/// The elements that keep one lane busy in a row's loop without tiles.
inline constexpr unsigned MinLengthPerLane = 4;
/// Where lanes would read no memory side by side, a row gets more than one only
/// to fill the device.
inline constexpr unsigned UnsharedLengthPerLane = 1 << 30;
/// Shared memory for the terms of sums that keep their order. A compute unit
/// then holds six teams, and a lane has a tile's worth of loads in flight.
inline constexpr unsigned StagedBytesPerLane = 128, MaxStagedTermsPerLane = 16;

// Estimates of a body's work, in instructions, and of a kernel's registers

inline constexpr unsigned LongCallWork = 40, DivisionWork = 10;
inline constexpr unsigned AssumedInnerTrips = 16;
/// For a row whose length cannot be computed ahead: one wave's worth.
inline constexpr uint64_t AssumedRowLength = 128;
inline constexpr unsigned InstructionsPerRegister = 16;
/// A polynomial keeps its coefficients in registers.
inline constexpr unsigned LongCallRegisters = 40;
inline constexpr unsigned AddressingRegisters = 28;
/// Past these, ptxas gives up loads in flight to save registers.
inline constexpr unsigned MaxLoadRegisters = 24;
/// NVIDIA's, for all threads of a team. AMD has twice as many.
inline constexpr unsigned RegistersPerTeam = 65536;

// Stack, shared memory and heap

/// Where all threads repeat a team's code, each has its own copy of what was on
/// the main thread's stack.
inline constexpr uint64_t MaxRepeatedStackBytes = 32 << 10;
/// The most that one variable may take of the stack. AMD's frames end just
/// under 128 KiB on gfx9, and 256 KiB since. NVIDIA sets a frame aside for all
/// threads that could run, so no device's memory holds more.
inline constexpr uint64_t MaxGfx9VariableBytes = 124 << 10,
                          MaxVariableBytes = 248 << 10;
/// A recursive function has little stack, so larger variables stay on the heap.
/// On NVIDIA the link sets more aside for them.
inline constexpr uint64_t MaxAmdRecursiveVariableBytes = 128,
                          MaxNvidiaRecursiveVariableBytes = 1024;
/// That is room for this many activations, within a bound, as the driver sets
/// the stack aside for every thread that the GPU can hold. On top comes what
/// libomptarget gives a recursive kernel on AMD.
inline constexpr uint64_t ReservedActivations = 32,
                          MaxReservedRecursiveBytes = 32 << 10,
                          SpareStackBytes = 16 << 10;
/// What the variables of a function, and of a kernel, may take of a team's
/// shared memory, of which there is at least 48 KiB.
inline constexpr uint64_t MaxSharedBytesOfFunction = 16 << 10,
                          MaxSharedBytesOfKernel = 32 << 10;
/// Rows get a wave each, not a team, if each wave's variables take no more.
inline constexpr uint64_t MaxSharedBytesOfWave = 4 << 10;
/// What a team may hold of the heap while thousands of others do too.
inline constexpr uint64_t HarmlessHeapBytes = 2 << 10;
/// A larger variable could overflow the stack of a thread on the host.
inline constexpr uint64_t MaxInlinedHostVariableBytes = 64 << 10;

} // namespace xteam::policy

#endif
