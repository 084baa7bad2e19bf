// How the plugin and the device runtime pass variables to a parallel region.

#ifndef XTEAM_ABI_PARALLELREGION_H
#define XTEAM_ABI_PARALLELREGION_H

namespace xteam::abi {

/// In the last argument of __kmpc_parallel_60, where compilers pass 0 or 1: the
/// region's one parameter is the list of its captured variables.
inline constexpr int RegionTakesList = 2;

} // namespace xteam::abi

#endif
