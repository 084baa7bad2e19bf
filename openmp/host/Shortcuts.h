// libomptarget spends a microsecond on each map entry that is no literal, most
// of it on labels for a profiler that is off. These give it less to do.

#ifndef XTEAM_HOST_SHORTCUTS_H
#define XTEAM_HOST_SHORTCUTS_H

#include "MapEntries.h"

namespace xteam::host {

/// Passes each bare pointer into mapped data as its device address. Such an
/// entry copies nothing, and the program itself must keep the data mapped.
/// Entries with a size are left alone: their reference may be what keeps the
/// data there when another thread's construct ends.
void translatePointers(const KernelArguments &Arguments, MapEntries &Entries,
                       int Device);

/// A location that says as much and is quicker to parse.
const void *briefLocation(const void *Location);

} // namespace xteam::host

#endif
