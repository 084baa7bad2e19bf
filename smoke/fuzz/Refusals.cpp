// Which kernels the pass must fuse: all but those that docs/fast-path.md lists.

#include "Generator.h"

namespace xteam::fuzz {

/// Whether one thread of each team runs code around parallel regions.
static bool hasTeamCode(const Construct &Made) {
  return Made.Form == Shape::Rows || Made.Form == Shape::Team ||
         (Made.Form == Shape::Flat && Made.HasInnerRegion);
}

/// The pass does not look into these calls, and takes them for writes that the
/// threads of a team cannot all repeat.
static bool hasOpaqueTeamCode(const Construct &Made,
                              const std::string &Region) {
  const std::string &Code = Made.Form == Shape::Flat ? Region : Made.TeamCode;
  for (const char *Call :
       {"larger_apart(", "add_apart(", "is_null_apart(", "through_table("})
    if (mentions(Code, Call))
      return true;
  return false;
}

/// Items are on the stack three times for each reduction, of which rows have
/// two, and a team's variables have a limit.
static bool mayFillStack(const Construct &Made, const std::string &Region) {
  return Made.Form != Shape::Grid &&
         (mentions(Region, "detour<6000>") ||
          Made.itemBytes() > (Made.Form == Shape::Rows ? 5000 : 10000));
}

/// A region in a region needs the runtime's state, unless it is the only inner
/// level of a combined loop without a schedule.
static bool nestsTooDeep(const Construct &Made) {
  const bool HasSchedule =
      mentions(Made.With.Distribute + Made.With.Parallel, "schedule(");
  if (!Made.HasInnerRegion || Made.Form == Shape::Flat)
    return Made.NestsParallelLoops && HasSchedule;
  return Made.Form != Shape::Grid || HasSchedule ||
         mentions(Made.Observed, "omp_get_");
}

/// The pass also suspects an item whose address it loses sight of, and the
/// copy that `lastprivate` makes after an inner loop.
static bool mayCountThreads(const Construct &Made, const std::string &Region) {
  if (Made.Form != Shape::Rows && Made.Form != Shape::Team &&
      !Made.HasInnerRegion)
    return false;
  for (const char *Use : {"add_apart(", "uintptr_t(&", "lastprivate"})
    if (mentions(Region, Use))
      return true;
  return Made.TellsThreadsApart;
}

bool mustFuse(const Construct &Made, const std::string &Region) {
  const bool Observes = mentions(Made.Observed, "omp_get_");
  const bool HasIf = mentions(Region, "if(parallel");
  const bool LimitsThreads = HasIf || mentions(Region, " num_threads(");
  // The launch takes a team size only from a literal or a variable.
  const bool HidesTeamSize =
      HasIf || mentions(Region, " num_threads((") || Made.MixesTeamSizes;

  if (Made.Form == Shape::Flat && Observes)
    return false;
  if (LimitsThreads && HidesTeamSize &&
      (Observes || mayCountThreads(Made, Region)))
    return false;
  if (mentions(Region, "omp critical") &&
      (Made.Form != Shape::Grid || LimitsThreads))
    return false;
  if (hasTeamCode(Made) &&
      (Made.WaitsForTeams || hasOpaqueTeamCode(Made, Region)))
    return false;
  // Only a loop whose threads are regrouped can have `lastprivate`.
  if (Made.Form == Shape::Grid && mentions(Region, "lastprivate") &&
      (Made.HasInnerRegion || (Observes && LimitsThreads)))
    return false;
  return !nestsTooDeep(Made) && !mayFillStack(Made, Region);
}

} // namespace xteam::fuzz
