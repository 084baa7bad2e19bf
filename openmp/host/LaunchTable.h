// Measured launch shapes for one kind of device, and their text form, which
// docs/tuning.md describes.

#ifndef XTEAM_HOST_LAUNCHTABLE_H
#define XTEAM_HOST_LAUNCHTABLE_H

#include "Strategy.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace xteam::host {

struct TableRow {
  uint32_t Line = 0;
  /// Of the kernel that was timed.
  uint32_t MaxThreads = 0;
  float LogTripCount = 0;
  /// Fastest first.
  std::vector<LaunchShape> Candidates;
};

struct TableError {
  uint32_t Line = 0;
  std::string Message;
};

class LaunchTable {
public:
  static std::variant<LaunchTable, TableError> parse(std::string_view Text);

  /// The row nearest to the trip count, under the loop nearest to the plan.
  /// Null if no loop is near, of those that agree with the plan on having rows
  /// and on having a reduction.
  const TableRow *nearestRow(const abi::KernelPlan &Plan,
                             uint64_t TripCount) const;

  /// The lines of the text form.
  static std::string formatHeader(std::string_view DeviceName);
  static std::string formatLoop(const abi::KernelPlan &Plan);
  static std::string formatRow(uint64_t TripCount,
                               const std::vector<LaunchShape> &Candidates);

  const std::string &deviceName() const { return DeviceName; }

private:
  using Words = std::vector<std::string_view>;
  using Problem = std::optional<std::string>;

  struct Loop {
    bool HasRows = false;
    bool HasReduction = false;
    uint32_t MaxThreads = 0;
    std::array<float, 4> LogKeys = {};
    std::vector<TableRow> Rows;
  };

  Problem readDevice(const Words &Line);
  Problem readLoop(const Words &Line);
  Problem readRow(const Words &Line, uint32_t Number);

  std::string DeviceName;
  std::vector<Loop> Loops;
};

} // namespace xteam::host

#endif
