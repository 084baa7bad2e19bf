#include "Formulas.h"

namespace xteam::host {

using abi::Operation;

/// Wraps around on overflow, and gives zero where C++ would give no result.
static int64_t apply(Operation Does, int64_t Left, int64_t Right) {
  const auto Bits = static_cast<uint64_t>(Left);
  switch (Does) {
  case Operation::SignExtend:
    return static_cast<int64_t>(Bits << (64 - Right)) >> (64 - Right);
  case Operation::ZeroExtend:
    return Bits << (64 - Right) >> (64 - Right);
  case Operation::Add:
    return Bits + Right;
  case Operation::Subtract:
    return Bits - Right;
  case Operation::Multiply:
    return Bits * Right;
  case Operation::Divide:
    return Right > 0 ? Left / Right : 0;
  case Operation::ShiftLeft:
    return Bits << (Right & 63);
  case Operation::ShiftRight:
    return Left >> (Right & 63);
  case Operation::Minimum:
    return std::min(Left, Right);
  default:
    return std::max(Left, Right);
  }
}

uint64_t evaluate(const abi::Formula &Wanted, const MapEntries &Entries) {
  if (!Wanted)
    return 0;
  std::array<int64_t, abi::MaxFormulaSteps> Stack{};
  size_t Size = 0;
  for (const auto [Does, Operand] : Wanted.Steps) {
    if (Does == Operation::End)
      break;
    if (Does == Operation::Constant) {
      Stack[Size++] = Operand;
    } else if (Does == Operation::Variable) {
      // An address would make the launch differ from run to run.
      const auto Index = Entries.findArgument(Operand);
      if (!Index || !(Entries[*Index].Type & MapLiteral))
        return 0;
      Stack[Size++] = std::bit_cast<int64_t>(Entries[*Index].Base);
    } else {
      const int64_t Right = Does < Operation::Add ? Operand : Stack[--Size];
      Stack[Size - 1] = apply(Does, Stack[Size - 1], Right);
    }
  }
  return std::max<int64_t>(Stack.front(), 0);
}

} // namespace xteam::host
