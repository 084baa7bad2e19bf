// Explicit tasks. Each runs at once, on the thread that creates it, so every
// dependence holds and there is never a task to wait for. xteam-task-bodies
// passes a task's body to the calls that run it.

#include "support/Heap.h"
#include "support/Settings.h"

using namespace xteam::device;

namespace {

struct Task;
using TaskFunction = int32_t (*)(int32_t, Task *);

/// The start of the compiler's record of a task. Its private variables follow.
struct Task {
  void *Shareds;
  TaskFunction UnusedBody;
  int32_t NextPart;
  TaskFunction Destructors;
};

enum TaskFlag : int32_t { FinalFlag = 2, DestructorsFlag = 8 };

/// Stands before a task's record.
struct alignas(HeapAlignment) Header {
  size_t RecordBytes, SharedBytes;
  int32_t Flags;
  TaskState Parent;
  /// An untied task submits itself again to go on with its next part.
  bool HasNextPart;
  Settings OfParent;

  size_t totalBytes() const {
    return sizeof(Header) + RecordBytes + SharedBytes;
  }
};

Header &headerOf(Task *T) { return reinterpret_cast<Header *>(T)[-1]; }

Task *allocateTask(const Header &Shape) {
  auto *H = static_cast<Header *>(allocateOrFail(Shape.totalBytes()));
  *H = Shape;
  return reinterpret_cast<Task *>(H + 1);
}

void *sharedsOf(Task *T) {
  return reinterpret_cast<char *>(T) + headerOf(T).RecordBytes;
}

void destroy(Task *T) {
  if (headerOf(T).Flags & DestructorsFlag)
    T->Destructors(hardwareThread(), T);
  release(&headerOf(T), headerOf(T).totalBytes());
}

XTEAM_DEVICE void begin(Task *T) {
  Header &H = headerOf(T);
  if (__kmpc_may_use_settings())
    H.OfParent = currentSettings();
  H.Parent = currentTask();
  currentTask().IsExplicit = true;
  if (H.Flags & FinalFlag)
    currentTask().IsFinal = true;
}

XTEAM_DEVICE void finish(TaskFunction Body, Task *T) {
  Header &H = headerOf(T);
  while (H.HasNextPart) {
    H.HasNextPart = false;
    Body(hardwareThread(), T);
  }
  currentTask() = H.Parent;
  if (__kmpc_may_use_settings())
    currentSettings() = H.OfParent;
  destroy(T);
}

XTEAM_DEVICE void submit(TaskFunction Body, Task *T) {
  headerOf(T).HasNextPart = true;
  begin(T);
  finish(Body, T);
}

enum TaskloopClause : int32_t { NoClause, Grainsize, NumTasks };

} // namespace

extern "C" {

Task *__kmpc_omp_task_alloc(Ident *, int32_t, int32_t Flags, size_t RecordBytes,
                            size_t SharedBytes, TaskFunction) {
  RecordBytes = __builtin_align_up(RecordBytes, HeapAlignment);
  Task *T = allocateTask({RecordBytes, SharedBytes, Flags, {}, false, {}});
  T->Shareds = sharedsOf(T);
  T->NextPart = 0;
  return T;
}

/// What is left of this call is an untied task's, to itself.
int32_t __kmpc_omp_task(Ident *, int32_t, Task *T) {
  headerOf(T).HasNextPart = true;
  return 0;
}

[[gnu::always_inline]] int32_t
__kmpc_omp_task_with_body(TaskFunction Body, Ident *, int32_t, Task *T) {
  submit(Body, T);
  return 0;
}

[[gnu::always_inline]] int32_t
__kmpc_omp_task_with_deps_with_body(TaskFunction Body, Ident *, int32_t,
                                    Task *T, int32_t, void *, int32_t, void *) {
  submit(Body, T);
  return 0;
}

// The compiler calls the body of a task with a false `if` between these.
[[gnu::always_inline]] void __kmpc_omp_task_begin_if0(Ident *, int32_t,
                                                      Task *T) {
  begin(T);
}
[[gnu::always_inline]] void
__kmpc_omp_task_complete_if0_with_body(TaskFunction Body, Ident *, int32_t,
                                       Task *T) {
  finish(Body, T);
}

/// Runs copies of `Pattern`, whose record holds the inclusive bounds.
[[gnu::always_inline]] void __kmpc_taskloop_5_with_body(
    TaskFunction Body, Ident *, int32_t, Task *Pattern, int32_t,
    uint64_t *Lower, uint64_t *Upper, int64_t, int32_t, int32_t Clause,
    uint64_t Amount, int32_t IsStrict,
    void (*CopyPrivates)(Task *, Task *, int32_t IsLast)) {
  const uint64_t Start = *Lower, Iterations = *Upper - Start + 1;
  const bool HasExactGrain = Clause == Grainsize && IsStrict;
  uint64_t Tasks = 1;
  if (Clause == NumTasks)
    Tasks = Amount;
  else if (Clause == Grainsize && Amount < Iterations)
    Tasks = HasExactGrain ? (Iterations - 1) / Amount + 1 : Iterations / Amount;

  for (uint64_t Done = 0; Done < Iterations; --Tasks) {
    const uint64_t Rest = Iterations - Done;
    const uint64_t Length =
        HasExactGrain ? min(Amount, Rest) : (Rest - 1) / Tasks + 1;
    *Lower = Start + Done;
    Done += Length;
    *Upper = Start + Done - 1;

    const Header &Shape = headerOf(Pattern);
    Task *T = allocateTask(Shape);
    __builtin_memcpy(T, Pattern, Shape.RecordBytes + Shape.SharedBytes);
    T->Shareds = sharedsOf(T);
    if (CopyPrivates)
      CopyPrivates(T, Pattern, Done == Iterations);
    submit(Body, T);
  }
  destroy(Pattern);
}

[[gnu::always_inline]] void
__kmpc_taskloop_with_body(TaskFunction Body, Ident *Location, int32_t Thread,
                          Task *Pattern, int32_t Condition, uint64_t *Lower,
                          uint64_t *Upper, int64_t Step, int32_t NoGroup,
                          int32_t Clause, uint64_t Amount,
                          void (*CopyPrivates)(Task *, Task *, int32_t)) {
  __kmpc_taskloop_5_with_body(Body, Location, Thread, Pattern, Condition, Lower,
                              Upper, Step, NoGroup, Clause, Amount, false,
                              CopyPrivates);
}

int32_t __kmpc_omp_taskwait(Ident *, int32_t) { return 0; }
int32_t __kmpc_omp_taskyield(Ident *, int32_t, int32_t) { return 0; }
void __kmpc_omp_taskwait_deps_51(Ident *, int32_t, int32_t, void *, int32_t,
                                 void *, int32_t) {}
void __kmpc_omp_wait_deps(Ident *, int32_t, int32_t, void *, int32_t, void *) {}
void __kmpc_taskgroup(Ident *, int32_t) {}
void __kmpc_end_taskgroup(Ident *, int32_t) {}
int32_t __kmpc_omp_reg_task_with_affinity(Ident *, int32_t, Task *, int32_t,
                                          void *) {
  return 0;
}

// The tasks that share a reduction item run one after another on the thread
// that owns it, so they update the item itself.
void *__kmpc_taskred_init(int32_t, int32_t, void *Items) { return Items; }
void *__kmpc_taskred_modifier_init(Ident *, int32_t, int32_t, int32_t,
                                   void *Items) {
  return Items;
}
void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *Item) {
  return Item;
}
void __kmpc_task_reduction_modifier_fini(Ident *, int32_t, int32_t) {}

} // extern "C"
