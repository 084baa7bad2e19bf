// The ways in which a launch can finish a reduction.

#ifndef XTEAM_HOST_STRATEGY_H
#define XTEAM_HOST_STRATEGY_H

#include "KernelPlan.h"
#include "Limits.h"

#include <string_view>
#include <variant>

namespace xteam::host {

/// No reduction, so the teams never meet.
struct Independent {
  static constexpr std::string_view Name = "independent";
  static bool canRun(const abi::KernelPlan &Plan, uint32_t /*Teams*/) {
    return Plan.AccumulatorBytes == 0;
  }
};

/// The only team writes the result; there is no grid step.
struct OneTeam {
  static constexpr std::string_view Name = "one-team";
  static bool canRun(const abi::KernelPlan & /*Plan*/, uint32_t Teams) {
    return Teams == 1;
  }
};

/// The team that finishes last combines the records of all.
struct LastTeam {
  static constexpr std::string_view Name = "last-team";
  static bool canRun(const abi::KernelPlan &Plan, uint32_t /*Teams*/) {
    return Plan.AccumulatorBytes != 0;
  }
};

/// Teams merge with atomics, which is for exact operations alone.
struct AtomicFinish {
  static constexpr std::string_view Name = "atomic";
  static bool canRun(const abi::KernelPlan &Plan, uint32_t /*Teams*/) {
    return Plan.CanFinishAtomically != 0;
  }
};

using Strategy = std::variant<Independent, OneTeam, LastTeam, AtomicFinish>;

inline std::string_view nameOf(Strategy Finish) {
  return std::visit([](auto Kind) { return Kind.Name; }, Finish);
}

struct LaunchShape {
  Strategy Finish;
  uint32_t Teams = 1;
  uint32_t Threads = 1;

  bool canRun(const abi::KernelPlan &Plan) const {
    return std::visit([&](auto Kind) { return Kind.canRun(Plan, Teams); },
                      Finish);
  }
};

} // namespace xteam::host

#endif
