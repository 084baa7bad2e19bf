// The bounds that hold on every GPU that Xteam supports. The public headers,
// which stand alone, have their own copy; the device runtime checks it.

#ifndef XTEAM_ABI_LIMITS_H
#define XTEAM_ABI_LIMITS_H

#include <stdint.h>

namespace xteam::abi {

inline constexpr uint32_t MaxTeamSize = 1024;
inline constexpr uint32_t WidestWave = 64;

/// A team size that any kernel can have, however many registers it uses.
inline constexpr uint32_t PortableTeamSize = 256;

} // namespace xteam::abi

#endif
