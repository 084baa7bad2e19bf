// Finds the launch table of a device.

#ifndef XTEAM_HOST_TABLESEARCH_H
#define XTEAM_HOST_TABLESEARCH_H

#include "LaunchTable.h"

namespace xteam::host {

struct FoundTable {
  LaunchTable Table;
  std::string Origin;
};

/// The first table for the device among Paths, which colons separate, or else
/// among the built-in ones. Warns of each file that it cannot use, and if no
/// file is for the device.
std::optional<FoundTable> findTable(std::string_view DeviceName,
                                    std::string_view Paths);

} // namespace xteam::host

#endif
