// Loops that ask for one chunk at a time: dynamic, guided, runtime and ordered.
// Chunks go to the threads in turn, so that a reduction gives the same bits on
// every run.

#include "constructs/Chunks.h"
#include "support/Heap.h"
#include "support/Settings.h"

using namespace xteam::device;
using xteam::detail::place;

extern "C" void __kmpc_barrier(Ident *, int32_t);
extern "C" void omp_get_schedule(uint32_t *Kind, int *Chunk);

namespace {

/// One thread's view of a loop: the chunks that are still to be dealt.
struct Dispatch {
  /// The loop of an outer parallel region, or garbage.
  Dispatch *Enclosing;
  uint64_t Next;
  uint64_t Remaining;
  uint64_t Chunk;
  ScheduleCode Code;
  bool IsOrdered;
  /// The thread that gets the next chunk.
  uint32_t Turn;

  Block<uint64_t> dealOne(uint32_t Threads) {
    uint64_t Length = Chunk;
    if (Code == StaticCode || Code == GuidedCode) {
      const uint32_t Shares = Code == StaticCode ? Threads - Turn : 2 * Threads;
      const uint64_t Share = (Remaining - 1) / Shares + 1;
      Length = Code == GuidedCode && Share < Chunk ? Chunk : Share;
    }
    Length = min(Length, Remaining);
    Next += Length;
    Remaining -= Length;
    Turn = Turn + 1 == Threads ? 0 : Turn + 1;
    return {Next - Length, Length};
  }

  /// Passes over the chunks of other threads.
  void advanceTo(place Thread) {
    if (Code == StaticCode || Code == GuidedCode) {
      while (Remaining && Turn != Thread.rank)
        dealOne(Thread.size);
      return;
    }
    const uint32_t Others = (Thread.rank + Thread.size - Turn) % Thread.size;
    uint64_t Skipped;
    if (__builtin_mul_overflow(Chunk, Others, &Skipped) || Skipped > Remaining)
      Skipped = Remaining;
    Next += Skipped;
    Remaining -= Skipped;
    Turn = Thread.rank;
  }
};

XTEAM_TEAM_VARIABLE(PerThread<Dispatch *>, dispatches)

void startDealing(int32_t Code, bool IsOrdered, uint64_t First,
                  uint64_t Iterations, int64_t Chunk) {
  Dispatch *&Current = dispatches()[hardwareThread()];
  auto *Loop = static_cast<Dispatch *>(allocateOrFail(sizeof(Dispatch)));
  *Loop = {Current,
           First,
           Iterations,
           Chunk > 0 ? Chunk : 1ULL,
           ScheduleCode(Code),
           IsOrdered,
           0};
  Current = Loop;
}

/// This is inlined, so that only `schedule(runtime)` needs the task's settings.
XTEAM_DEVICE void start(int32_t Code, uint64_t First, uint64_t Iterations,
                        int64_t Chunk) {
  Code &= CodeMask;
  const bool IsOrdered = Code >= StaticChunkedCode + OrderedOffset;
  if (IsOrdered)
    Code -= OrderedOffset;
  if (Code == RuntimeCode) {
    uint32_t Kind;
    int Length;
    omp_get_schedule(&Kind, &Length);
    Kind &= ~MonotonicBit;
    Chunk = Length;
    if (Kind == GuidedSchedule)
      Code = GuidedCode;
    else if (Kind == StaticSchedule && Chunk < 1)
      Code = StaticCode;
  }
  startDealing(Code, IsOrdered, First, Iterations, Chunk);
}

/// Returns false at the end of the loop. A chunk may be empty.
bool nextChunk(Block<uint64_t> &Chunk, int32_t *HasLast) {
  Dispatch *&Current = dispatches()[hardwareThread()];
  Dispatch *Loop = Current;
  const place Thread = currentPlace();
  // The lanes of a wave may be unable to wait for each other. So an ordered
  // loop runs one chunk between barriers, and the other threads get none.
  if (Loop->IsOrdered)
    __kmpc_barrier(nullptr, 0);
  else
    Loop->advanceTo(Thread);

  if (!Loop->Remaining) {
    Current = Loop->Enclosing;
    release(Loop, sizeof(Dispatch));
    return false;
  }
  const bool IsMine = Loop->Turn == Thread.rank;
  Chunk = Loop->dealOne(Thread.size);
  if (IsMine)
    *HasLast = !Loop->Remaining;
  else
    Chunk = {1, 0};
  return true;
}

} // namespace

#define DEFINE_DISPATCH(Suffix, Index)                                         \
  XTEAM_INLINED void __kmpc_dispatch_init_##Suffix(                            \
      Ident *, int32_t, int32_t Code, Index Lower, Index Upper, Index,         \
      __make_signed(Index) Chunk) {                                            \
    start(Code, Lower, Upper < Lower ? 0 : uint64_t(Upper) - Lower + 1,        \
          Chunk);                                                              \
  }                                                                            \
  extern "C" int32_t __kmpc_dispatch_next_##Suffix(                            \
      Ident *, int32_t, int32_t *HasLast, Index *Lower, Index *Upper,          \
      Index *Stride) {                                                         \
    Block<uint64_t> Chunk;                                                     \
    if (!nextChunk(Chunk, HasLast))                                            \
      return false;                                                            \
    *Lower = Chunk.First;                                                      \
    *Upper = Chunk.First + Chunk.Length - 1;                                   \
    *Stride = 1;                                                               \
    return true;                                                               \
  }                                                                            \
  extern "C" void __kmpc_dispatch_fini_##Suffix(Ident *, int32_t) {}
XTEAM_FOR_INDEX_TYPES(DEFINE_DISPATCH)

// nextChunk keeps the order of an ordered loop, and cleans up after any.
extern "C" void __kmpc_ordered(Ident *, int32_t) {}
extern "C" void __kmpc_end_ordered(Ident *, int32_t) {}
extern "C" void __kmpc_dispatch_deinit(Ident *, int32_t) {}
