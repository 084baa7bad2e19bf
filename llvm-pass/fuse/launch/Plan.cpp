#include "fuse/launch/Launch.h"

#include "support/Policy.h"

namespace xteam::fuse {

static uint32_t estimateRegisters(const Decisions &Made) {
  // A larger record is on the stack. Counting it as the largest in registers
  // makes for small teams, whose stacks stay in the cache.
  const uint32_t Record =
      std::min(Made.Items.Layout.Bytes, policy::MaxRegisterBytes) /
      abi::WordBytes;
  const uint32_t Loads =
      std::min(Made.Loops.BytesInFlight / abi::WordBytes,
               policy::MaxLoadRegisters * (Made.StagedBytes != 0 ? 2 : 1));
  // The team step holds two records, and the loop one beside its loads.
  return policy::AddressingRegisters + Record + std::max(Record, Loads) +
         Made.Loops.BodyRegisters;
}

/// The largest team that the program may count on getting.
static uint32_t promisedThreads(const Kernel &K, const Decisions &Made) {
  // This is a constant `thread_limit`, zero for any other, or else a default
  // that is no larger than ours.
  const int64_t Limit = K.Environment.get(&abi::KernelEnvironment::MaxThreads);
  const abi::FormulaStep Size = Made.TeamSize.Steps[0];
  if (Size.Does == abi::Operation::Constant)
    return std::max<int64_t>(Size.Operand, Limit);
  if (Made.Known.isObserved() || Made.Known.CountsThreads)
    return Limit <= 0 || Made.TeamSize ? abi::MaxTeamSize : Limit;
  // With `num_teams`, the limit also fixes the order of combination.
  const bool FixesLaunch =
      K.Environment.get(&abi::KernelEnvironment::MaxTeams) != 0;
  return FixesLaunch || Made.Known.Counting == abi::TeamCount::Exact
             ? std::max<int64_t>(Limit, 0)
             : 0;
}

static uint32_t chooseMaxThreads(const Kernel &K, const Decisions &Made) {
  // Teams that wait for each other must not become lanes of one wave.
  if (Made.Known.Waits && Made.Map == Mapping::ThreadPerTeam)
    return 1;

  return std::clamp(std::max<uint32_t>(bit_floor(policy::RegistersPerTeam /
                                                 estimateRegisters(Made)),
                                       promisedThreads(K, Made)),
                    abi::PortableTeamSize, abi::MaxTeamSize);
}

abi::KernelPlan buildPlan(const Kernel &K, const Decisions &Made) {
  const ItemPlan &Items = Made.Items;
  const LoopPlan &Loops = Made.Loops;
  abi::KernelPlan Plan{};
  Plan.Shape = Made.Known.HasNoTeams ? abi::LoopShape::Grid : shapeOf(Made.Map);
  Plan.Counting =
      Made.Known.HasNoTeams ? abi::TeamCount::NotAsked : Made.Known.Counting;
  Plan.TeamSize = Made.TeamSize;
  Plan.ZeroedBytes = Made.ZeroedBytes;
  Plan.SignalsEnd = Made.SignalsEnd;
  Plan.MaxThreads = chooseMaxThreads(K, Made);
  Plan.NumVariables = K.variables().size();

  Plan.TeamBytes = Items.Layout.Bytes + Items.SplitBytes;
  Plan.CanSplitRows = Items.Split.has_value();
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
  Plan.TripCount = Loops.TripCount;
  Plan.RowLength = Loops.RowLength;
  Plan.LengthPerLane = Loops.LengthPerLane;
  Plan.BlockIterations = Loops.Block ? Loops.Block->iterations() : 0;
  Plan.Groups = Loops.Groups;

  Plan.MailedWords = Made.Arguments.MailedWords;
  Plan.CarriedWords = Made.Arguments.CarriedWords;
  Plan.NumArguments = Made.Arguments.Arguments.size();
  copy(Made.Arguments.Arguments, Plan.Arguments);
  return Plan;
}

} // namespace xteam::fuse
