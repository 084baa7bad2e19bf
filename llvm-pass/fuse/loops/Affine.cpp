#include "fuse/loops/Affine.h"

#include <set>

namespace xteam::fuse {

Polynomial::Polynomial(uint64_t Number) {
  if (Number != 0)
    Terms[{}] = Number;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Factors, Number] : Other.Terms) {
    Sum.Terms[Factors] += Number;
    if (Sum.Terms[Factors] == 0)
      Sum.Terms.erase(Factors);
  }
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Left, LeftNumber] : Terms)
    for (const auto &[Right, RightNumber] : Other.Terms) {
      auto Factors = Left;
      append_range(Factors, Right);
      sort(Factors);
      Product.Terms[Factors] += LeftNumber * RightNumber;
      if (Product.Terms[Factors] == 0)
        Product.Terms.erase(Factors);
    }
  return Product;
}

int64_t Polynomial::constantPart() const {
  const auto Found = Terms.find({});
  return Found != Terms.end() ? Found->second : 0;
}

class AffineAccesses::Expander {
public:
  Expander(AffineAccesses &Into, const LoopBody &Body)
      : Into(Into), Body(Body), NumIndices(Into.Unknowns.size()) {}

  void add(Instruction &Access) {
    Assumed.clear();
    Budget = MaxSteps;
    const DataLayout &DL = Access.getDataLayout();
    Polynomial Offset;
    Value *Pointer = getLoadStorePointerOperand(&Access);
    for (; isa<GEPOperator>(Pointer);
         Pointer = cast<GEPOperator>(Pointer)->getPointerOperand()) {
      SmallMapVector<Value *, APInt, 4> Indices;
      APInt Fixed(64, 0);
      if (DL.getIndexTypeSizeInBits(Pointer->getType()) != 64 ||
          !cast<GEPOperator>(Pointer)->collectOffset(DL, 64, Indices, Fixed))
        return;
      Offset = Offset + Polynomial(Fixed.getZExtValue());
      for (auto &[Index, Size] : Indices)
        Offset = Offset + signExtended(Index) * Polynomial(Size.getZExtValue());
    }
    const auto Address = separate(Offset);
    if (Budget < 0 || Body.varies(Pointer) || !Address ||
        any_of(
            Assumed,
            [&](const auto &Each) { return !separate(std::get<0>(Each)); }))
      return;
    Into.Addresses[&Access] = {*Address, numberOf(Pointer)};
    for (const auto &[Number, Bits, IsSigned] : Assumed)
      if (Checked.emplace(Number, Bits, IsSigned).second)
        Into.Assumptions.push_back({*separate(Number), Bits, IsSigned});
  }

private:
  /// These bound the time that multiplying out takes.
  static constexpr int MaxSteps = 200;
  static constexpr size_t MaxTerms = 48;

  unsigned numberOf(Value *V) {
    if (!is_contained(Into.Unknowns, V))
      Into.Unknowns.push_back(V);
    return find(Into.Unknowns, V) - Into.Unknowns.begin();
  }
  bool isIndex(Value *V) const {
    return is_contained(ArrayRef(Into.Unknowns).take_front(NumIndices), V);
  }

  /// Any other value that varies ends the search.
  Polynomial unknown(Value *V) {
    if ((Body.varies(V) && !isIndex(V)) || !V->getType()->isIntegerTy() ||
        V->getType()->getIntegerBitWidth() > 64)
      Budget = -1;
    Polynomial Alone;
    Alone.Terms[{numberOf(V)}] = 1;
    return Alone;
  }

  std::optional<Affine> separate(const Polynomial &Sum) const {
    Affine Parts{{}, SmallVector<Polynomial, 3>(NumIndices)};
    for (const auto &[Factors, Number] : Sum.Terms) {
      const auto Indices =
          count_if(Factors, [&](unsigned Each) { return Each < NumIndices; });
      if (Indices > 1)
        return std::nullopt;
      if (Indices == 0)
        Parts.Base.Terms[Factors] = Number;
      else
        Parts.Strides[Factors.front()]
            .Terms[to_vector<2>(drop_begin(Factors))] = Number;
    }
    return Parts;
  }

  Polynomial assumeFits(Value *V, unsigned Bits, bool IsSigned) {
    const Polynomial Number = expand(V, /*IsExact=*/false);
    Assumed.emplace(Number, Bits, IsSigned);
    return Number;
  }

  Polynomial signExtended(Value *V) {
    return expand(V, !V->getType()->isIntegerTy(64));
  }

  /// Right in the value's own bits, and with `IsExact` as its sign extension.
  Polynomial expand(Value *V, bool IsExact) {
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Number = nullptr;
    if (--Budget < 0 || isIndex(V) || !V->getType()->isIntegerTy() ||
        V->getType()->getIntegerBitWidth() > 64)
      return unknown(V);
    const unsigned Bits = V->getType()->getIntegerBitWidth();
    // An invariant must be the same unknown wherever it stands.
    IsExact |= Bits < 64 && !Body.varies(V);
    if (match(V, m_APInt(Number)))
      return Polynomial(Number->getSExtValue());
    if (match(V, m_SExtLike(m_Value(Left))))
      return expand(Left, /*IsExact=*/true);
    if (match(V, m_Trunc(m_Value(Left))) &&
        (!IsExact || (isIndex(Left) && Bits >= 32)))
      return expand(Left, /*IsExact=*/false);
    // A flag that is broken would have made the address poison.
    const bool MayWrap =
        IsExact && !match(V, m_DisjointOr(m_Value(), m_Value())) &&
        !(isa<OverflowingBinaryOperator>(V) && isa<BinaryOperator>(V) &&
          cast<BinaryOperator>(V)->hasNoSignedWrap());
    if (MayWrap)
      return Body.varies(V) ? assumeFits(V, Bits, true) : unknown(V);

    Polynomial Result;
    if (match(V, m_AddLike(m_Value(Left), m_Value(Right))))
      Result = both(Left, Right, IsExact, Instruction::Add);
    else if (match(V, m_Sub(m_Value(Left), m_Value(Right))))
      Result = both(Left, Right, IsExact, Instruction::Sub);
    else if (match(V, m_Mul(m_Value(Left), m_Value(Right))))
      Result = both(Left, Right, IsExact, Instruction::Mul);
    else if (match(V, m_Shl(m_Value(Left), m_APInt(Number))) &&
             Number->ult(Bits))
      Result = expand(Left, IsExact) *
               Polynomial(uint64_t{1} << Number->getZExtValue());
    else if (match(V, m_Not(m_Value(Left))))
      Result = expand(Left, IsExact) * Polynomial(-1) + Polynomial(-1);
    else
      Result = Body.varies(V) ? expandExtension(V) : unknown(V);
    if (Result.Terms.size() > MaxTerms)
      Budget = -1;
    return Budget < 0 ? Polynomial() : Result;
  }

  /// Expands the left first, since that order numbers the unknowns.
  Polynomial both(Value *Left, Value *Right, bool IsExact, unsigned Opcode) {
    const Polynomial First = expand(Left, IsExact),
                     Second = expand(Right, IsExact);
    return Opcode == Instruction::Mul
               ? First * Second
               : First +
                     Second * Polynomial(Opcode == Instruction::Sub ? -1 : 1);
  }

  /// The forms that LLVM gives to an extension of some low bits.
  Polynomial expandExtension(Value *V) {
    Value *Part = nullptr;
    const APInt *Left = nullptr, *Right = nullptr;
    if (match(V, m_ZExt(m_Value(Part))))
      return assumeFits(Part, Part->getType()->getIntegerBitWidth(), false);
    if (match(V, m_And(m_Value(Part), m_SpecificInt(UINT32_MAX))))
      return assumeFits(Part, 32, false);
    if (V->getType()->isIntegerTy(64) &&
        match(V, m_AShr(m_Shl(m_Value(Part), m_APInt(Left)), m_APInt(Right))) &&
        *Left == 32 && Right->ule(32))
      return assumeFits(Part, 32, true) *
             Polynomial(uint64_t{1} << (32 - Right->getZExtValue()));
    return unknown(V);
  }

  AffineAccesses &Into;
  const LoopBody &Body;
  unsigned NumIndices;
  /// Negative once the access is known not to be affine.
  int Budget = 0;
  /// For the access at hand, and for all before it.
  std::set<std::tuple<Polynomial, unsigned, bool>> Assumed, Checked;
};

AffineAccesses::AffineAccesses(ArrayRef<Dimension> Dimensions,
                               const LoopBody &Body) {
  for (const Dimension &Each : Dimensions)
    Unknowns.push_back(Each.Index);
  Expander Search(*this, Body);
  for (Instruction *I : Body.Early)
    if (isa<LoadInst, StoreInst>(I) && !Body.Guards.contains(I))
      Search.add(*I);
}

const AffineAddress *AffineAccesses::of(const Instruction *Access) const {
  const auto Found = Addresses.find(Access);
  return Found != Addresses.end() ? &Found->second : nullptr;
}

Value *AffineAccesses::emit(IRBuilderBase &B, const Polynomial &Sum,
                            const BodyCopier &Copier) const {
  Value *Total = B.getInt64(0);
  for (const auto &[Factors, Number] : Sum.Terms) {
    Value *Product = B.getInt64(Number);
    for (const unsigned Each : Factors)
      Product = B.CreateMul(
          B.CreateSExt(Copier.invariant(Unknowns[Each]), B.getInt64Ty()),
          Product);
    Total = B.CreateAdd(Product, Total);
  }
  return Total;
}

Value *AffineAccesses::emitHolds(IRBuilderBase &B, ArrayRef<Value *> Extents,
                                 const BodyCopier &Copier) const {
  Value *Holds = B.getTrue();
  const auto RequireWithin = [&](Value *Number, int64_t Lowest,
                                 int64_t Highest) {
    Holds = B.CreateAnd(Holds,
                        B.CreateICmpULE(B.CreateSub(Number, B.getInt64(Lowest)),
                                        B.getInt64(Highest - Lowest)));
  };
  for (const auto &[Number, Bits, IsSigned] : Assumptions) {
    if (Bits > 32)
      return B.getFalse();
    Value *Low = emit(B, Number.Base, Copier), *High = Low;
    for (auto [Sum, Extent] : zip(Number.Strides, Extents)) {
      Value *Stride = emit(B, Sum, Copier);
      // With these bounds, the distances below cannot overflow.
      RequireWithin(Stride, INT32_MIN, INT32_MAX);
      Value *Distance =
          B.CreateMul(Stride, B.CreateZExt(B.CreateSub(Extent, B.getInt32(1)),
                                           B.getInt64Ty()));
      Low = B.CreateAdd(Low, B.CreateBinaryIntrinsic(Intrinsic::smin, Distance,
                                                     B.getInt64(0)));
      High = B.CreateAdd(High, B.CreateBinaryIntrinsic(
                                   Intrinsic::smax, Distance, B.getInt64(0)));
    }
    for (Value *End : {Low, High})
      RequireWithin(End, IsSigned ? minIntN(Bits) : 0,
                    IsSigned ? maxIntN(Bits) : maxUIntN(Bits));
  }
  return B.CreateFreeze(Holds);
}

} // namespace xteam::fuse
