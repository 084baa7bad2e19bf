#include "HostPlans.h"
#include "TableSearch.h"

#include <gtest/gtest.h>
#include <random>

using namespace xteam::host;

namespace {

const std::string Header = "xteam-launch-table 1\ndevice Some GPU\n";
const std::string SumLoop =
    "loop grid bytes 8 work 4 accumulator 8 threads 1024\n";
const std::string Sample =
    Header + SumLoop +
    "1024 one-team 1x256\n"
    "1048576 atomic 64x512 last-team 32x256\n"
    "loop grid bytes 1 work 4 accumulator 8 threads 1024\n"
    "1024 one-team 1x64\n";

LaunchTable parsed(const std::string &Text) {
  return std::get<LaunchTable>(LaunchTable::parse(Text));
}

TEST(LaunchTable, FindsTheNearestRowInLogarithms) {
  LaunchTable Table = parsed(Sample);
  EXPECT_EQ(Table.nearestRow(sumPlan(), 1)->Line, 4U);
  EXPECT_EQ(Table.nearestRow(sumPlan(), 32000)->Line, 4U);
  EXPECT_EQ(Table.nearestRow(sumPlan(), 33000)->Line, 5U);
  EXPECT_EQ(Table.nearestRow(sumPlan(), UINT64_MAX)->Line, 5U);
  auto Narrow = sumPlan();
  Narrow.BytesPerIteration = 2;
  EXPECT_EQ(Table.nearestRow(Narrow, 1 << 20)->Line, 7U);
}

TEST(LaunchTable, HasNothingForOtherKindsOfLoop) {
  LaunchTable Table = parsed(Sample);
  auto Heavy = sumPlan(), Rows = sumPlan(), Copy = sumPlan();
  Heavy.WorkPerIteration = 1000;
  Rows.Shape = xteam::abi::LoopShape::Rows;
  Copy.AccumulatorBytes = 0;
  for (const auto &Plan : {Heavy, Rows, Copy})
    EXPECT_EQ(Table.nearestRow(Plan, 1024), nullptr);
}

TEST(LaunchTable, ReadsWhatItWrites) {
  std::string Row = LaunchTable::formatRow(
      77, {{AtomicFinish(), 3, 5}, {LastTeam(), 4, 1024}, {OneTeam(), 1, 1}});
  LaunchTable Table = parsed(LaunchTable::formatHeader("A B") + "\n" +
                             LaunchTable::formatLoop(sumPlan()) + "\n" + Row);
  EXPECT_EQ(Table.deviceName(), "A B");
  EXPECT_EQ(
      LaunchTable::formatRow(77, Table.nearestRow(sumPlan(), 1)->Candidates),
      Row);
}

TEST(LaunchTable, IgnoresWhatEditorsAdd) {
  LaunchTable Table =
      parsed("\xEF\xBB\xBF# mine\r\n\r\n xteam-launch-table  1\r\n"
             "device\tSome   GPU # here\r\n" +
             SumLoop + "\t1024   last-team 2x32 \r\n\n");
  EXPECT_EQ(Table.deviceName(), "Some GPU");
  EXPECT_EQ(
      LaunchTable::formatRow(1, Table.nearestRow(sumPlan(), 1)->Candidates),
      "1  last-team 2x32");
}

TEST(LaunchTable, NamesTheLineAndCauseOfDamage) {
  const std::string Start = Header + SumLoop;
  const std::tuple<std::string, uint32_t, const char *> Cases[] = {
      {"", 1, "without a row"},
      {"hello\n", 1, "not a launch table"},
      {"xteam-launch-table 2\n", 1, "format version '2'"},
      {"xteam-launch-table 1\n\ndevice\n", 3, "name of a device"},
      {Header + "8 one-team 1x1\n", 3, "before the first 'loop'"},
      {Header + "loop grid bytes 8\n", 3, "expected 'loop SHAPE"},
      {Header + "loop tree bytes 8 work 4 accumulator 8 threads 1024", 3,
       "'tree'"},
      {Header + "loop grid bytes -8 work 4 accumulator 8 threads 1024", 3,
       "'bytes'"},
      {Start, 3, "without a row"},
      {Start + "8 one-team", 4, "pairs"},
      {Start + "8 best 1x1", 4, "unknown strategy 'best'"},
      {Start + "8 atomic 64", 4, "found '64'"},
      {Start + "8 atomic 0x64", 4, "found '0x64'"},
      {Start + "8 atomic 2x1025", 4, "found '2x1025'"},
      {Start + "8 atomic 4294967297x64", 4, "TEAMSxTHREADS"},
      {Start + "99999999999999999999 atomic 2x64", 4, "trip count"},
  };
  for (const auto &[Text, Line, Cause] : Cases) {
    auto Outcome = LaunchTable::parse(Text);
    const auto *Error = std::get_if<TableError>(&Outcome);
    ASSERT_NE(Error, nullptr) << Text;
    EXPECT_EQ(Error->Line, Line) << Text;
    EXPECT_NE(Error->Message.find(Cause), std::string::npos) << Error->Message;
  }
}

TEST(LaunchTable, RandomDamageGivesAnErrorOrUsableRows) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text = Sample;
    Text[Random() % Text.size()] = "0x9 \n#-\0\xff"[Random() % 9];
    Text.erase(Random() % Text.size(), Random() % 3);
    auto Outcome = LaunchTable::parse(Text);
    const auto *Table = std::get_if<LaunchTable>(&Outcome);
    const TableRow *Row = Table ? Table->nearestRow(sumPlan(), Round) : nullptr;
    if (!Row)
      continue;
    ASSERT_FALSE(Row->Candidates.empty()) << Text;
    for (const LaunchShape &Shape : Row->Candidates)
      ASSERT_TRUE(Shape.Teams > 0 &&
                  Shape.Threads - 1 < xteam::abi::MaxTeamSize)
          << Text;
  }
}

TEST(LaunchTable, TheH100sIsBuiltIn) {
  std::optional<FoundTable> Found = findTable("NVIDIA H100 80GB HBM3", "");
  ASSERT_TRUE(Found);
  EXPECT_NE(Found->Table.nearestRow(sumPlan(), 1000), nullptr);
  EXPECT_FALSE(findTable("Another GPU", ""));
}

} // namespace
