// What the host makes of a plan's formulas, given the arguments of a launch.

#include "Formulas.h"

#include <gtest/gtest.h>
#include <random>

using namespace xteam::host;
using enum xteam::abi::Operation;

namespace {

class Formulas : public testing::Test {
protected:
  void addEntry(int64_t Value, int64_t Type = MapLiteral | MapKernelArgument) {
    Entries.appendLiteral(Value);
    MapEntry Added = Entries[Entries.size() - 1];
    Added.Type = Type;
    Entries.set(Entries.size() - 1, Added);
  }

  uint64_t valueOf(const xteam::abi::Formula &Wanted) const {
    return evaluate(Wanted, Entries);
  }

  uint64_t apply(xteam::abi::Operation Does, int32_t Left,
                 int32_t Right) const {
    return valueOf({{{Constant, Left}, {Constant, Right}, {Does, 0}}});
  }

  MapEntries Entries{KernelArguments{}, 4};
};

TEST_F(Formulas, TakeTheirOperandsInOrder) {
  EXPECT_EQ(apply(Add, 45, -3), 42U);
  EXPECT_EQ(apply(Subtract, 45, 3), 42U);
  EXPECT_EQ(apply(Multiply, -6, -7), 42U);
  EXPECT_EQ(apply(Divide, 45, 2), 22U);
  EXPECT_EQ(apply(ShiftLeft, 5, 40), uint64_t{5} << 40U);
  EXPECT_EQ(apply(ShiftRight, 45, 2), 11U);
  EXPECT_EQ(apply(Minimum, 45, 3), 3U);
  EXPECT_EQ(apply(Maximum, -45, 3), 3U);
}

TEST_F(Formulas, GiveZeroForWhatIsNoPositiveNumber) {
  EXPECT_EQ(valueOf({}), 0U);
  EXPECT_EQ(apply(Subtract, 3, 45), 0U);
  EXPECT_EQ(apply(Divide, 45, 0), 0U);
  addEntry(INT64_MIN);
  EXPECT_EQ(valueOf({{{Variable, 0}, {Constant, -1}, {Divide, 0}}}), 0U);
}

TEST_F(Formulas, ReadOnlyKernelArgumentsThatAreNumbers) {
  addEntry(1, MapLiteral);
  addEntry(4096, MapKernelArgument);
  addEntry(42);
  EXPECT_EQ(valueOf({{{Variable, 1}}}), 42U);
  EXPECT_EQ(valueOf({{{Variable, 0}, {Constant, 1}, {Add, 0}}}), 0U);
  EXPECT_EQ(valueOf({{{Variable, 2}, {Constant, 1}, {Add, 0}}}), 0U);
}

TEST_F(Formulas, IgnoreTheUpperBitsOfANarrowVariable) {
  addEntry(0x1234'5678'ffff'fffe);
  EXPECT_EQ(valueOf({{{Variable, 0}, {ZeroExtend, 32}}}), 0xffff'fffeU);
  EXPECT_EQ(
      valueOf({{{Variable, 0}, {SignExtend, 32}, {Constant, 5}, {Add, 0}}}),
      3U);
  EXPECT_EQ(valueOf({{{Variable, 0}, {SignExtend, 64}}}),
            0x1234'5678'ffff'fffeU);
}

TEST_F(Formulas, NeedNoEndAtTheirFullLength) {
  constexpr uint32_t Terms = xteam::abi::MaxFormulaSteps / 2;
  std::mt19937 Random{1}; // NOLINT(bugprone-random-generator-seed)
  xteam::abi::Formula Sum = {};
  uint64_t Expected = 0;
  for (uint32_t I = 0; I < Terms; ++I) {
    Sum.Steps[I] = {Constant, static_cast<int32_t>(Random() % INT32_MAX)};
    Sum.Steps[Terms + I] = {Add, 0};
    Expected += Sum.Steps[I].Operand;
  }
  Sum.Steps[(2 * Terms) - 1] = {ZeroExtend, 33};
  EXPECT_EQ(valueOf(Sum), Expected % (uint64_t{1} << 33U));
}

} // namespace
