#include "support/Slopes.h"

#include "support/Policy.h"

namespace xteam {
namespace {

Slope plus(Slope A, Slope B) {
  return {std::max(A.Is, B.Is), A.Bytes + B.Bytes};
}

Slope times(Slope A, const APInt &Factor) {
  if (A.Is != Slope::Constant || A.isFlat())
    return A;
  return Factor.isSignedIntN(24) && isInt<24>(A.Bytes)
             ? Slope{A.Is, A.Bytes * Factor.getSExtValue()}
             : Slope{Slope::Scaled};
}

class SlopeFinder {
public:
  SlopeFinder(const Value *Index, ArrayRef<Value *> Others) {
    for (const Value *Other : Others)
      Known[Other] = {};
    Known[Index] = {Slope::Constant, 1};
  }

  Slope of(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    // A cycle of phis adds nothing to what enters it.
    if (const auto [Found, IsNew] = Known.try_emplace(V); !IsNew || !I)
      return Found->second;
    const Slope Computed = compute(*I);
    return Known[V] = Computed;
  }

private:
  Slope ofElement(GetElementPtrInst &Element) {
    const unsigned Bits =
        Element.getDataLayout().getIndexTypeSizeInBits(Element.getType());
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Bits, 0);
    if (!Element.collectOffset(Element.getDataLayout(), Bits, Indices, Offset))
      return {Slope::Irregular};
    Slope Sum = of(Element.getPointerOperand());
    for (auto &[Part, Size] : Indices)
      Sum = plus(Sum, times(of(Part), Size));
    return Sum;
  }

  Slope compute(Instruction &I) {
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Number = nullptr;
    const APInt MinusOne = APInt::getAllOnes(64);
    if (auto *Element = dyn_cast<GetElementPtrInst>(&I))
      return ofElement(*Element);
    if (match(&I, m_AShr(m_Shl(m_Value(Left), m_SpecificInt(32)),
                         m_APInt(Number))) &&
        Number->ule(32))
      return times(of(Left),
                   APInt::getOneBitSet(64, 32 - Number->getZExtValue()));
    if (isa<SExtInst, ZExtInst, TruncInst, AddrSpaceCastInst, FreezeInst>(I) ||
        match(&I, m_And(m_Value(), m_SpecificInt(UINT32_MAX))))
      return of(I.getOperand(0));
    if (match(&I, m_AddLike(m_Value(Left), m_Value(Right))))
      return plus(of(Left), of(Right));
    if (match(&I, m_Sub(m_Value(Left), m_Value(Right))))
      return plus(of(Left), times(of(Right), MinusOne));
    if (match(&I, m_Not(m_Value(Left))))
      return times(of(Left), MinusOne);
    if (match(&I, m_Mul(m_Value(Left), m_APInt(Number))))
      return times(of(Left), *Number);
    if (match(&I, m_Shl(m_Value(Left), m_APInt(Number))) && Number->ult(63))
      return times(of(Left), APInt::getOneBitSet(64, Number->getZExtValue()));

    const auto Moving =
        count_if(I.operands(), [&](Value *Part) { return !of(Part).isFlat(); });
    if (Moving == 0)
      return {};
    if (Moving == 1 && match(&I, m_Mul(m_Value(Left), m_Value(Right))))
      return {std::max({Slope::Scaled, of(Left).Is, of(Right).Is})};
    // An index that is clamped, or chosen among neighbours, moves as they do.
    if (isa<PHINode, SelectInst, MinMaxIntrinsic>(I))
      for (Value *Part : drop_begin(I.operands(), isa<SelectInst>(I)))
        if (!of(Part).isFlat())
          return of(Part);
    return {Slope::Irregular};
  }

  DenseMap<const Value *, Slope> Known;
};

} // namespace

bool Slope::isGentle() const {
  return Is == Constant && Bytes != 0 &&
         std::abs(Bytes) <= policy::CacheLineBytes / 2;
}

Slope slopeOf(Value *Address, const Value *Index, ArrayRef<Value *> Others) {
  return SlopeFinder(Index, Others).of(Address);
}

} // namespace xteam
