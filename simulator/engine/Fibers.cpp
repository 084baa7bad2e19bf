// Gives each thread a stack, and switches between the lanes of a wave. A lane
// that stops hands over to the next ready one directly.

#include "Machine.h"

namespace xteam::sim {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

/// Makes the next ready lane the current thread; null if there is none.
static Thread *advance(Wave &W) {
  if (!W.Ready)
    return Current = nullptr;
  const uint32_t Lane =
      (firstLane(std::rotr(W.Ready, W.FirstToRun)) + W.FirstToRun) % MaxLanes;
  W.Ready &= ~laneBit(Lane);
  return Current = &W.Threads[Lane];
}

static void giveStack(Thread &T, char *Stack, const Launch &L) {
  T.Private = Stack;
  T.StackInUse = 0;
  T.PathEnd = T.PathBegin =
      reinterpret_cast<uint32_t *>(Stack + L.Memory.stackBytes() - PathBytes);
}

/// Whoever is switched to stores the context of the one who left.
static void keepContext(transfer_t From) {
  if (From.data)
    *static_cast<Context *>(From.data) = From.fctx;
}

[[noreturn]] static void runThreads(transfer_t From);

/// Continues with `Next`, or with the scheduler if that is null.
SIM_SWITCHES static void switchTo(Launch &L, Thread *Next, Context *Save) {
  if (Next && !Next->Private) {
    giveStack(*Next, L.Memory.takeStack(), L);
    Next->Suspended = make_fcontext(
        Next->PathBegin, L.Memory.stackBytes() - PathBytes, runThreads);
  }
  keepContext(jump_fcontext(Next ? Next->Suspended : L.Scheduler, Save));
}

static void retire(Thread &T) {
  T.Parent->Live &= ~laneBit(T.Lane);
  T.launch().Progress.noteProgress();
}

/// `Next` must not need a new stack, since it would get this one.
[[noreturn]] static void abandonStack(Thread &Ended, Thread *Next) {
  Ended.launch().Memory.returnStack(Ended.Private);
  switchTo(Ended.launch(), Next, nullptr);
  __builtin_unreachable();
}

/// Threads that never wait run one after another on the same stack.
static void runThreads(transfer_t From) {
  keepContext(From);
  Thread *Self = Current;
  Launch &L = Self->launch();
  for (;;) {
    L.Code.Run(L.Arguments);
    retire(*Self);
    Thread *Next = advance(*Self->Parent);
    if (!Next || Next->Private)
      abandonStack(*Self, Next);
    giveStack(*Next, Self->Private, L);
    Self = Next;
  }
}

void exitThread() {
  Thread &Self = *Current;
  retire(Self);
  Current = nullptr;
  abandonStack(Self, nullptr);
}

SIM_SWITCHES void waitIn(LaneMask &Set) {
  Thread &Self = *Current;
  Set |= laneBit(Self.Lane);
  switchTo(Self.launch(), advance(*Self.Parent), &Self.Suspended);
}

void runReadyLanes(Wave &W) {
  Launch &L = *W.Parent->Parent;
  while (W.Ready)
    switchTo(L, advance(W), &L.Scheduler);
}

} // namespace xteam::sim
