#include "support/Formulas.h"

#include "kmpc/Kernel.h"
#include "support/OwnCalls.h"

namespace xteam {
namespace {

using abi::Operation;

std::optional<Operation> operationOf(const Instruction &I) {
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return Extreme->isMin() ? Operation::Minimum : Operation::Maximum;
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return Operation::Add;
  if (match(&I, m_IDiv(m_Value(), m_Value())) || isCall(&I, Runtime::Divide))
    return Operation::Divide;
  if (I.isShift())
    return I.getOpcode() == Instruction::Shl ? Operation::ShiftLeft
                                             : Operation::ShiftRight;
  if (I.getOpcode() == Instruction::Sub)
    return Operation::Subtract;
  if (I.getOpcode() == Instruction::Mul)
    return Operation::Multiply;
  return std::nullopt;
}

class FormulaWriter {
public:
  explicit FormulaWriter(const Value *Index) : Index(Index) {}

  abi::Formula write(Value *V) { return add(V) ? Written : abi::Formula{}; }

private:
  bool push(Operation Does, int64_t Operand = 0) {
    if (Length == abi::MaxFormulaSteps || !isInt<32>(Operand))
      return false;
    Written.Steps[Length++] = {Does, static_cast<int32_t>(Operand)};
    return true;
  }

  bool add(Value *V) {
    if (!V->getType()->isIntegerTy() || bitsOf(V) > 64 ||
        ++Visited > 2 * abi::MaxFormulaSteps)
      return false;
    if (V == Index)
      return push(Operation::Constant, 0);
    if (const auto *Number = dyn_cast<ConstantInt>(V))
      return push(Operation::Constant, Number->getSExtValue());
    if (const auto *Parameter = dyn_cast<Argument>(V))
      return push(Operation::Variable, *kmpc::positionOf(*Parameter));
    auto *I = dyn_cast<Instruction>(V);
    return I && addInstruction(*I);
  }

  bool addInstruction(Instruction &I) {
    Value *Part = nullptr;
    const APInt *Mask = nullptr;
    if (isa<SExtInst, FreezeInst>(I))
      return add(I.getOperand(0));
    if (match(&I, m_Trunc(m_Value(Part))))
      return add(Part) && push(Operation::SignExtend, bitsOf(&I));
    // Flang passes a number in the place of a pointer.
    if (match(&I, m_PtrToInt(m_Value(Part))) && isa<Argument>(Part))
      return push(Operation::Variable,
                  *kmpc::positionOf(*cast<Argument>(Part))) &&
             push(Operation::SignExtend, bitsOf(&I));
    if (match(&I, m_ZExt(m_Value(Part))))
      return add(Part) && push(Operation::ZeroExtend, bitsOf(Part));
    if (match(&I, m_And(m_Value(Part), m_LowBitMask(Mask))))
      return add(Part) && push(Operation::ZeroExtend, Mask->getActiveBits());
    if (match(&I, m_Not(m_Value(Part))))
      return push(Operation::Constant, -1) && add(Part) &&
             push(Operation::Subtract);
    const auto Does = operationOf(I);
    return Does && add(I.getOperand(0)) && add(I.getOperand(1)) && push(*Does);
  }

  static unsigned bitsOf(const Value *V) {
    return V->getType()->getIntegerBitWidth();
  }

  const Value *Index;
  abi::Formula Written{};
  unsigned Length = 0, Visited = 0;
};

} // namespace

abi::Formula estimateOf(Value *V, const Value *Index) {
  return FormulaWriter(Index).write(V);
}

abi::Formula exactFormulaOf(Value *V) {
  Value *Passed = V;
  while (isa<TruncInst, ZExtInst>(Passed))
    Passed = cast<Instruction>(Passed)->getOperand(0);
  return isa<ConstantInt, Argument, PtrToIntInst>(Passed) ? estimateOf(V)
                                                          : abi::Formula{};
}

} // namespace xteam
