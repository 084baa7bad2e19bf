// The limits of what stays in registers.

#ifndef XTEAM_REDUCE_REWRITE_SMALLARRAYS_H
#define XTEAM_REDUCE_REWRITE_SMALLARRAYS_H

#include "reduce/support/Record.h"

namespace xteam {

/// For an array with a variable index, where each access visits each element.
inline constexpr uint64_t MaxSelectedElements = 32;

} // namespace xteam

#endif
