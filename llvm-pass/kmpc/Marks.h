// What the clang plugin tells the passes. Each mark is an OpenMP assumption,
// which clang copies to the functions that it generates for a region.

#ifndef XTEAM_KMPC_MARKS_H
#define XTEAM_KMPC_MARKS_H

namespace xteam::marks {

/// On a kernel: its threads may communicate through a variable that is neither
/// mapped nor private to each of them.
inline constexpr char ThreadsTalk[] = "ompx_xteam_threads_talk";

/// On a kernel: a struct or array that it names may be mapped only in part.
inline constexpr char PartlyMapped[] = "ompx_xteam_partly_mapped";

/// On the functions around a loop with a `dist_schedule` clause.
inline constexpr char DistSchedule[] = "ompx_xteam_dist_schedule";

/// Starts the mark of a kernel that other translation units must not share. The
/// rest of it is a checksum of this unit.
inline constexpr char OwnUnit[] = "ompx_xteam_own";

} // namespace xteam::marks

#endif
