// libomptarget spends most of a microsecond on each map entry that is no
// literal, largely on labels for a profiler that is off. These give it less to
// do.

#ifndef XTEAM_HOST_SHORTCUTS_H
#define XTEAM_HOST_SHORTCUTS_H

#include "MapEntries.h"

namespace xteam::host {

/// Makes a literal of each entry that would change no mapping: a bare pointer
/// into mapped data, and the attachment of a pointer that has no device copy.
/// Entries must have no mapper.
void settleIdleEntries(MapEntries &Entries, int Device);

/// A location that says as much and is quicker to parse.
const void *briefLocation(const void *Location);

} // namespace xteam::host

#endif
