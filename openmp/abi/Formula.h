// Arithmetic on a kernel's arguments, by which the host learns a number that
// only the kernel's code computes, such as the length of a row.

#ifndef XTEAM_ABI_FORMULA_H
#define XTEAM_ABI_FORMULA_H

#include <stdint.h>

namespace xteam::abi {

/// For a stack of 64-bit integers.
enum class Operation : uint32_t {
  /// Ends a formula that is shorter than the longest.
  End,
  /// These push their operand, and the variable at that position.
  Constant,
  Variable,
  /// These keep as many bits of the top as their operand says.
  SignExtend,
  ZeroExtend,
  /// These replace the two numbers on top, and take them as signed.
  Add,
  Subtract,
  Multiply,
  Divide,
  ShiftLeft,
  ShiftRight,
  Minimum,
  Maximum,
};

struct FormulaStep {
  Operation Does;
  int32_t Operand;

  bool operator==(const FormulaStep &) const = default;
};

inline constexpr uint32_t MaxFormulaSteps = 32;

/// In postfix order. An empty one stands for an unknown number.
struct Formula {
  FormulaStep Steps[MaxFormulaSteps];

  explicit operator bool() const { return Steps[0].Does != Operation::End; }
  bool operator==(const Formula &) const = default;
};

} // namespace xteam::abi

#endif
