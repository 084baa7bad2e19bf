// What the clang plugin tells the passes.

#ifndef XTEAM_FRONTEND_MARKS_H
#define XTEAM_FRONTEND_MARKS_H

namespace xteam::frontend {

/// An assumption on a kernel: its threads may talk through a variable that is
/// neither mapped nor private to each of them.
inline constexpr char ThreadsTalk[] = "ompx_xteam_threads_talk";

/// An assumption on a kernel: only a part of a struct or array that it names
/// may be on the device.
inline constexpr char PartlyMapped[] = "ompx_xteam_partly_mapped";

/// An assumption on the functions around a loop with a `dist_schedule` clause.
inline constexpr char DistSchedule[] = "ompx_xteam_dist_schedule";

/// Starts an assumption on a kernel that other units must not share. The rest
/// of it tells this unit from them.
inline constexpr char OwnUnit[] = "ompx_xteam_own";

} // namespace xteam::frontend

#endif
