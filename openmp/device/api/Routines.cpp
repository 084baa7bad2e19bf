// The omp_* routines that read and set the state of tasks and teams.

#include "support/State.h"

using namespace xteam::device;
using xteam::detail::place;

static int level() {
  if (currentTask().Level == TaskState::MaxLevel)
    fail("the nesting level is known only up to 14 parallel regions deep");
  return currentTask().Level;
}

/// The place of this thread's ancestor at a level, or -1 for both.
static place ancestor(int Level) {
  if (Level < 0 || Level > level())
    return {~0U, ~0U};
  return Level == 1 ? outerPlace() : place{0, 1};
}

XTEAM_INLINED int omp_get_thread_num() { return currentPlace().rank; }
XTEAM_INLINED int omp_get_num_threads() { return currentPlace().size; }
XTEAM_INLINED int omp_get_team_num() { return teamNumber(); }
XTEAM_INLINED int omp_get_num_teams() { return teamCount(); }
XTEAM_INLINED int omp_is_initial_device() { return false; }

extern "C" {

int omp_get_level() { return level(); }
int omp_get_active_level() { return outerPlace().size > 1; }
int omp_in_parallel() { return outerPlace().size > 1; }
int omp_get_ancestor_thread_num(int Level) { return ancestor(Level).rank; }
int omp_get_team_size(int Level) { return ancestor(Level).size; }
int omp_in_final() { return currentTask().IsFinal; }
int omp_in_explicit_task() { return currentTask().IsExplicit; }

int omp_get_thread_limit() { return threadLimit(); }
int omp_get_teams_thread_limit() { return threadLimit(); }
int omp_get_max_teams() { return teamCount(); }
int omp_get_num_procs() { return hardwareThreads(); }

// A nested region has one thread, whatever is asked for.
int omp_get_max_threads() {
  return currentTask().Level ? 1 : min(defaultThreads(), threadLimit());
}
void omp_set_num_threads(int Threads) {
  if (currentTask().Level == 0 && Threads > 0)
    defaultThreads() = Threads;
}

void omp_set_schedule(uint32_t Kind, int Chunk) {
  runtimeSchedule() = {Kind, Chunk};
}
void omp_get_schedule(uint32_t *Kind, int *Chunk) {
  *Kind = runtimeSchedule().Kind;
  *Chunk = runtimeSchedule().Chunk;
}

// OpenMP lets an implementation lack these features; the setters then have no
// effect.
void omp_set_dynamic(int) {}
int omp_get_dynamic() { return false; }
void omp_set_nested(int) {}
int omp_get_nested() { return false; }
void omp_set_max_active_levels(int) {}
int omp_get_max_active_levels() { return 1; }
int omp_get_supported_active_levels() { return 1; }
int omp_get_cancellation() { return false; }
int omp_get_max_task_priority() { return 0; }

// Threads are not bound, so the list of places is empty.
int omp_get_proc_bind() { return 0; }
int omp_get_num_places() { return 0; }
int omp_get_place_num_procs(int) { return 0; }
void omp_get_place_proc_ids(int, int *) {}
int omp_get_place_num() { return -1; }
int omp_get_partition_num_places() { return 0; }
void omp_get_partition_place_nums(int *) {}

} // extern "C"
