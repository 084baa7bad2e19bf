// Evaluates a plan's formulas on the arguments of a launch.

#ifndef XTEAM_HOST_FORMULAS_H
#define XTEAM_HOST_FORMULAS_H

#include "Formula.h"
#include "MapEntries.h"

namespace xteam::host {

/// Zero if the formula is empty, or its value is not a positive number.
uint64_t evaluate(const abi::Formula &Wanted, const MapEntries &Entries);

} // namespace xteam::host

#endif
