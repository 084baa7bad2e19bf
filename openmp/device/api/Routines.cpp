// The omp_* routines that read and set the state of tasks and teams.

#include "support/Settings.h"

using namespace xteam::device;
using xteam::detail::place;

/// The place of this thread's ancestor at a level, or -1 for both.
static place ancestor(int Level) {
  if (Level < 0 || Level > nestingLevel())
    return {~0U, ~0U};
  return Level == 1 ? outerPlace() : place{0, 1};
}

XTEAM_INLINED int omp_get_thread_num() { return currentPlace().rank; }
XTEAM_INLINED int omp_get_num_threads() { return currentPlace().size; }
XTEAM_INLINED int omp_get_team_num() { return teamNumber(); }
XTEAM_INLINED int omp_get_num_teams() { return teamCount(); }
XTEAM_INLINED int omp_is_initial_device() { return false; }

extern "C" {

int omp_get_level() { return nestingLevel(); }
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

// The plugin knows by name the routines that use currentSettings().

int omp_get_max_threads() {
  const uint16_t Threads = currentSettings().Threads;
  return Threads == Settings::AllThreads ? threadLimit() : Threads;
}
void omp_set_num_threads(int Threads) {
  if (Threads > 0)
    currentSettings().Threads = min(Threads, Settings::AllThreads - 1);
}

void omp_set_schedule(uint32_t Kind, int Chunk) {
  Settings &Own = currentSettings();
  Own.Kind = Kind & ~MonotonicBit;
  Own.IsMonotonic = (Kind & MonotonicBit) != 0;
  Own.Chunk = Chunk;
}
void omp_get_schedule(uint32_t *Kind, int *Chunk) {
  const Settings &Own = currentSettings();
  *Kind = Own.Kind | (Own.IsMonotonic ? uint32_t{MonotonicBit} : 0);
  *Chunk = Own.Chunk;
}

int omp_get_supported_active_levels() { return 1; }
int omp_get_max_active_levels() { return currentSettings().MaxActiveLevels; }
void omp_set_max_active_levels(int Levels) {
  if (Levels >= 0)
    currentSettings().MaxActiveLevels = Levels > 0;
}
int omp_get_nested() { return false; }
void omp_set_nested(int Nests) {
  if (Nests)
    currentSettings().MaxActiveLevels = 1;
}

// OpenMP lets an implementation lack these features; the setter then has no
// effect.
void omp_set_dynamic(int) {}
int omp_get_dynamic() { return false; }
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
