#include "fuse/launch/Launch.h"

#include "support/Policy.h"

namespace xteam::fuse {

static uint32_t estimateRegisters(const Decisions &Made) {
  // A larger record is on the stack. Counting it as the largest in registers
  // makes for small teams, whose stacks stay in the cache.
  const uint32_t Record =
      std::min(Made.Items.Layout.Bytes, policy::MaxRegisterBytes) /
      abi::WordBytes;
  const uint32_t Loads = std::min(Made.Loops.BytesInFlight / abi::WordBytes,
                                  policy::MaxLoadRegisters);
  // The team step holds two records, and the loop one beside its loads.
  return policy::AddressingRegisters + Record + std::max(Record, Loads) +
         Made.Loops.BodyRegisters;
}

static uint32_t chooseMaxThreads(const Kernel &K, const Decisions &Made) {
  // Teams that wait for each other must not become lanes of one wave.
  if (Made.Known.Waits && Made.Map == Mapping::ThreadPerTeam)
    return 1;
  // The compiler's limit is either a `thread_limit` clause, which the kernel
  // must be able to meet, or a default that is no larger than ours.
  return std::clamp<uint32_t>(
      std::max<int64_t>(
          bit_floor(policy::RegistersPerTeam / estimateRegisters(Made)),
          K.Environment.get(&abi::KernelEnvironment::MaxThreads)),
      abi::PortableTeamSize, abi::MaxTeamSize);
}

abi::KernelPlan buildPlan(const Kernel &K, const Decisions &Made) {
  const ItemPlan &Items = Made.Items;
  const LoopPlan &Loops = Made.Loops;
  abi::KernelPlan Plan{};
  Plan.Shape = shapeOf(Made.Map);
  Plan.ZeroedBytes = Made.ZeroedBytes;
  Plan.SignalsEnd = Made.SignalsEnd;
  Plan.MaxThreads = chooseMaxThreads(K, Made);
  Plan.NumVariables = K.variables().size();

  Plan.TeamBytes = Items.Layout.Bytes;
  Plan.CanFinishAtomically = Items.CanFinishAtomically;
  Plan.WantedSharedBytes = Items.WantedSharedBytes;
  Plan.StaticSharedBytes = Items.StaticSharedBytes;
  Plan.AccumulatorBytes = Items.Layout.Bytes + Items.BinBytes;
  Plan.BinBytes = Items.BinBytes;

  Plan.BytesPerIteration = Loops.BytesPerIteration;
  Plan.WorkPerIteration = Loops.WorkPerIteration;
  Plan.HasInnerLoop = Loops.HasInnerLoop;
  Plan.RunLength = Loops.RunLength;
  Plan.ReadsNeighbours = Loops.ReadsNeighbours;

  Plan.MailedWords = Made.Arguments.MailedWords;
  Plan.CarriedWords = Made.Arguments.CarriedWords;
  Plan.NumArguments = Made.Arguments.Arguments.size();
  copy(Made.Arguments.Arguments, Plan.Arguments);
  return Plan;
}

} // namespace xteam::fuse
