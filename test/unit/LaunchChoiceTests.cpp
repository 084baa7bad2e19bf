#include "HostPlans.h"
#include "LaunchChoice.h"

#include <gtest/gtest.h>
#include <random>

using namespace xteam::host;

namespace {

const LaunchTable Table = std::get<LaunchTable>(LaunchTable::parse(
    "xteam-launch-table 1\ndevice Some GPU\n"
    "loop grid bytes 8 work 4 accumulator 8 threads 1024\n"
    "1048576 atomic 500x1024 last-team 90x1024 last-team 200x512\n"));

std::string chosen(const xteam::abi::KernelPlan &Plan,
                   const LaunchRequest &Request,
                   const LaunchTable *From = nullptr, uint32_t Units = 100) {
  LaunchShape Shape = chooseLaunch(Plan, Request, {Units, 0}, From).Shape;
  return LaunchTable::formatRow(0, {Shape}).substr(3);
}

TEST(LaunchChoice, TheRuleFollowsTheLoopAndTheDevice) {
  EXPECT_EQ(chosen(sumPlan(), {1}), "one-team 1x64");
  EXPECT_EQ(chosen(sumPlan(), {1000}), "one-team 1x512");
  EXPECT_EQ(chosen(sumPlan(), {1 << 30}), "last-team 400x256");
  EXPECT_EQ(chosen(sumPlan(), {1 << 30}, nullptr, 2), "last-team 8x256");
  auto Heavy = sumPlan();
  Heavy.WorkPerIteration = 1000;
  EXPECT_EQ(chosen(Heavy, {2048}), "last-team 4x256");
}

TEST(LaunchChoice, FewIterationsWithInnerLoopsReachEveryUnit) {
  auto Plan = sumPlan();
  Plan.HasInnerLoop = Plan.RunLength = 1;
  EXPECT_EQ(chosen(Plan, {1000}, &Table), "last-team 32x32");
  EXPECT_EQ(chosen(Plan, {9000}, &Table), "last-team 94x96");
  EXPECT_EQ(chosen(Plan, {1 << 20}, &Table), "last-team 90x1024");
}

TEST(LaunchChoice, AnUnknownTripCountFillsTheDevice) {
  EXPECT_EQ(chosen(sumPlan(), {0}), "last-team 400x256");
}

TEST(LaunchChoice, TheFirstCandidateThatCanRunWins) {
  auto Plan = sumPlan();
  Plan.CanFinishAtomically = 1;
  EXPECT_EQ(chosen(Plan, {1 << 20}, &Table), "atomic 500x1024");
  EXPECT_EQ(chosen(Plan, {100}, &Table), "one-team 1x1024");
  Plan.CanFinishAtomically = 0;
  EXPECT_EQ(chosen(Plan, {1 << 20}, &Table), "last-team 90x1024");
  Plan.MaxThreads = 512;
  EXPECT_EQ(chosen(Plan, {1 << 20}, &Table), "last-team 200x512");
  // Only one such team is sure to fit a compute unit, and a stencil needs that.
  auto Stencil = Plan;
  Stencil.ReadsNeighbours = 1;
  EXPECT_EQ(chosen(Stencil, {1 << 20}, &Table), "last-team 100x512");
  Plan.MaxThreads = 256;
  EXPECT_EQ(chosen(Plan, {1 << 20}, &Table), chosen(Plan, {1 << 20}));
}

TEST(LaunchChoice, TheUserComesFirst) {
  EXPECT_EQ(chosen(sumPlan(), {10, 70000, 33}, &Table), "last-team 70000x33");
  EXPECT_EQ(chosen(sumPlan(), {1 << 30, 1, 0, true}, &Table), "one-team 1x256");
  const LaunchShape Limited =
      chooseLaunch(sumPlan(), {1 << 30, 0, 96}, {100, 0}, &Table).Shape;
  EXPECT_EQ(Limited.Threads, 96U);
  EXPECT_GE(Limited.Teams, 1000U);
}

TEST(LaunchChoice, ATeamCountThatCannotBeObservedIsOnlyABound) {
  auto Plan = sumPlan();
  Plan.Counting = xteam::abi::TeamCount::Hidden;
  const auto Shape = [&](const LaunchRequest &Request) {
    return chooseLaunch(Plan, Request, {100, 0}, &Table).Shape;
  };
  EXPECT_EQ(Shape({10, 70000}).Teams, 1U);
  EXPECT_EQ(Shape({1 << 30, 7}).Teams, 7U);
  EXPECT_LT(Shape({1 << 30, 1 << 20, 33}).Teams, 1U << 20U);
  EXPECT_LE(Shape({1 << 30, 1 << 20, 33}).Threads, 33U);
}

TEST(LaunchChoice, AFlatKernelsThreadsStandForTeams) {
  auto Plan = sumPlan();
  Plan.Shape = xteam::abi::LoopShape::Flat;
  EXPECT_EQ(chosen(Plan, {1 << 20, 7, 128}), "last-team 7x1");
  EXPECT_EQ(chosen(Plan, {1 << 20, 0, 1}), chosen(sumPlan(), {1 << 20}));
}

TEST(LaunchChoice, LongLoopsGetSharedMemoryForLargeBins) {
  auto Plan = sumPlan();
  Plan.AccumulatorBytes = Plan.WantedSharedBytes = 256 << 10;
  DeviceLimits Limits = {100, 200 << 10};
  LaunchChoice Long = chooseLaunch(Plan, {1 << 28}, Limits, &Table);
  EXPECT_EQ(Long.SharedBytes, 192U << 10);
  EXPECT_EQ(Long.Shape.Teams, 100U);
  EXPECT_EQ(chooseLaunch(Plan, {1 << 10}, Limits, &Table).SharedBytes, 0U);
  EXPECT_EQ(chooseLaunch(Plan, {1 << 28, 0, 0, false, true}, Limits, &Table)
                .SharedBytes,
            0U);
}

TEST(LaunchChoice, APlainKernelIsLibomptargetsUnlessReproducible) {
  LaunchShape Open = choosePlainLaunch({5000});
  EXPECT_EQ(Open.Teams + Open.Threads, 0U);
  LaunchShape Fixed = choosePlainLaunch({5000, 0, 0, true});
  EXPECT_EQ(Fixed.Teams, 1024U);
  EXPECT_EQ(Fixed.Threads, 64U);
}

class RandomPlans : public testing::Test {
protected:
  uint64_t magnitude(unsigned Bits) {
    return (Random() >> (64 - Bits)) >> (Random() % Bits);
  }

  /// Changes all that may differ between targets.
  void retarget(xteam::abi::KernelPlan &Plan) {
    Plan.TeamBytes = Plan.AccumulatorBytes + (Random() % 16);
    Plan.MaxThreads = 256U << (Random() % 3);
    Plan.BytesPerIteration = magnitude(8);
    Plan.WorkPerIteration = magnitude(12);
  }

  xteam::abi::KernelPlan plan() {
    xteam::abi::KernelPlan Plan = sumPlan();
    Plan.Shape = static_cast<xteam::abi::LoopShape>(1 + (Random() % 4));
    Plan.Counting = static_cast<xteam::abi::TeamCount>(Random() % 4);
    Plan.AccumulatorBytes = magnitude(24);
    Plan.CanFinishAtomically = Plan.AccumulatorBytes != 0 && Random() % 2 != 0;
    Plan.RunLength = 1U << (Random() % 5);
    retarget(Plan);
    return Plan;
  }

  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(RandomPlans, AlwaysGetALaunchWithinTheLimits) {
  for (int Round = 0; Round < 20000; ++Round) {
    xteam::abi::KernelPlan Plan = plan();
    LaunchRequest Request = {
        magnitude(64), 0, static_cast<uint32_t>(magnitude(12)), Round % 4 == 0};
    LaunchShape Shape =
        chooseLaunch(Plan, Request,
                     {static_cast<uint32_t>(1 + magnitude(10)), 0}, &Table)
            .Shape;
    ASSERT_TRUE(Shape.canRun(Plan)) << Round;
    ASSERT_GE(std::min(Shape.Teams, Shape.Threads), 1U) << Round;
    ASSERT_LE(Shape.Threads, Plan.MaxThreads) << Round;
    ASSERT_LT(uint64_t{Shape.Teams} * Plan.TeamBytes, 256e6) << Round;
  }
}

TEST_F(RandomPlans, NeverExceedTheProgramsTeamCount) {
  for (int Round = 0; Round < 20000; ++Round) {
    xteam::abi::KernelPlan Plan = plan();
    LaunchRequest Request = {
        magnitude(40), static_cast<uint32_t>(1 + magnitude(16)),
        static_cast<uint32_t>(magnitude(12)), Round % 4 == 0};
    LaunchShape Shape = chooseLaunch(Plan, Request, {100, 0}, &Table).Shape;
    ASSERT_TRUE(Shape.canRun(Plan)) << Round;
    ASSERT_GE(std::min(Shape.Teams, Shape.Threads), 1U) << Round;
    ASSERT_LE(Shape.Teams, Request.Teams) << Round;
    ASSERT_TRUE(Plan.Counting != xteam::abi::TeamCount::Exact ||
                Shape.Teams == Request.Teams)
        << Round;
  }
}

TEST_F(RandomPlans, ReproducibleShapesIgnoreDeviceTableAndTarget) {
  for (int Round = 0; Round < 5000; ++Round) {
    xteam::abi::KernelPlan Plan = plan();
    LaunchRequest Request = {magnitude(40), 0, 0, true};
    std::string First = chosen(Plan, Request);
    retarget(Plan);
    ASSERT_EQ(chosen(Plan, Request, &Table, magnitude(10)), First) << Round;
  }
}

} // namespace
