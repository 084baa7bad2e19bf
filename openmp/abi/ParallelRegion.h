// What the plugin adds to the calls that start parallel regions and loops.

#ifndef XTEAM_ABI_PARALLELREGION_H
#define XTEAM_ABI_PARALLELREGION_H

namespace xteam::abi {

/// In the last argument of __kmpc_parallel_60, where compilers pass 0 or 1: the
/// region's one parameter is the list of its captured variables.
inline constexpr int RegionTakesList = 2;

/// As a chunk size of flang's loops: one chunk for each team or thread.
inline constexpr int EvenChunks = -1;

} // namespace xteam::abi

#endif
