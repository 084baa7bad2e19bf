// What holds for the launch of a kernel with rows, however it is tuned.

#include "HostPlans.h"
#include "RowLaunch.h"
#include "Rows.h"

#include <gtest/gtest.h>
#include <random>

using namespace xteam::host;
using xteam::abi::RowGroup;

namespace {

xteam::abi::KernelPlan rowPlan(RowGroup Groups = RowGroup::ByLength) {
  xteam::abi::KernelPlan Plan = sumPlan();
  Plan.Shape = xteam::abi::LoopShape::Rows;
  Plan.Groups = Groups;
  Plan.LengthPerLane = 16;
  Plan.CanSplitRows = 1;
  return Plan;
}

RowGrid gridFor(const xteam::abi::KernelPlan &Plan, uint64_t Rows,
                uint64_t Length, uint32_t MaxTeams = UINT32_MAX) {
  return chooseRowGrid(Plan, {Rows, Length, MaxTeams, 1024, 100});
}

TEST(RowLaunch, ShortRowsShareATeam) {
  const RowGrid Grid = gridFor(rowPlan(), 10000, 8);
  EXPECT_LE(Grid.Teams, 1000U);
  EXPECT_GE(Grid.Teams * Grid.Threads, 10000U);
  EXPECT_EQ(gridFor(rowPlan(RowGroup::WholeTeam), 200, 8).Teams, 200U);
}

TEST(RowLaunch, FewLongRowsReachEveryUnit) {
  const RowGrid Grid = gridFor(rowPlan(), 4, 1 << 24);
  EXPECT_TRUE(Grid.SplitsRows);
  EXPECT_GE(Grid.Teams, 100U);
}

TEST(RowLaunch, RowsAreSplitOnlyWhereThatIsAllowedAndPays) {
  EXPECT_FALSE(gridFor(rowPlan(), 4, 1000).SplitsRows);
  EXPECT_FALSE(gridFor(rowPlan(), 4, 1 << 24, 4).SplitsRows);
  EXPECT_FALSE(gridFor(rowPlan(RowGroup::FewLanes), 4, 1 << 24).SplitsRows);
  auto Whole = rowPlan();
  Whole.CanSplitRows = 0;
  EXPECT_FALSE(gridFor(Whole, 4, 1 << 24).SplitsRows);
}

TEST(RowLaunch, RandomRowsGetAGridWithinTheBounds) {
  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
  const auto Magnitude = [&](unsigned Bits) {
    const uint64_t Number = Random() >> (64 - Bits);
    return Number >> (Random() % Bits);
  };
  const auto Count = [&](unsigned Bits) {
    return static_cast<uint32_t>(1 + Magnitude(Bits));
  };
  int Splits = 0;
  for (int Round = 0; Round < 50000; ++Round) {
    auto Plan = rowPlan(static_cast<RowGroup>(Random() % 5));
    Plan.AccumulatorBytes = 8 * (Random() % 2);
    Plan.CanSplitRows = Random() % 2;
    Plan.LengthPerLane = 1U << (Random() % 7);
    const RowWork Work = {1 + Magnitude(Round % 2 != 0 ? 63 : 12),
                          Magnitude(40), Count(24), Count(10), Count(9)};
    const RowGrid Grid = chooseRowGrid(Plan, Work);
    ASSERT_GE(Grid.Teams, 1U) << Round;
    ASSERT_LE(Grid.Teams, Work.MaxTeams) << Round;
    ASSERT_GE(Grid.Threads, 1U) << Round;
    ASSERT_LE(Grid.Threads, Work.MaxThreads) << Round;
    ASSERT_EQ(Grid.SplitsRows, Grid.Teams > Work.Rows) << Round;
    if (!Grid.SplitsRows)
      continue;
    ++Splits;
    ASSERT_TRUE(Plan.CanSplitRows) << Round;
    ASSERT_LE(Work.Rows, xteam::abi::MaxSplitRows) << Round;
    ASSERT_EQ(Grid.Teams % Work.Rows, 0U) << Round;
  }
  EXPECT_GT(Splits, 100);
}

} // namespace
