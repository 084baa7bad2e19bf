// Two addresses are equal if they are the same polynomial. Scalar evolution
// would not multiply out `(row + 1) * pitch`.

#include "fuse/loops/Neighbours.h"

#include "llvm/Transforms/Utils/Local.h"

#include <map>

namespace xteam::fuse {
namespace {

/// The coefficient of each product of values. All arithmetic wraps around.
using Polynomial = std::map<SmallVector<const Value *, 2>, uint64_t>;

Polynomial constant(uint64_t Number) {
  return Number == 0 ? Polynomial() : Polynomial{{{}, Number}};
}

/// `Sum + Left * Right`
Polynomial addProduct(Polynomial Sum, const Polynomial &Left,
                      const Polynomial &Right) {
  for (const auto &[LeftFactors, LeftNumber] : Left)
    for (const auto &[RightFactors, RightNumber] : Right) {
      auto Factors = LeftFactors;
      append_range(Factors, RightFactors);
      sort(Factors);
      if ((Sum[Factors] += LeftNumber * RightNumber) == 0)
        Sum.erase(Factors);
    }
  return Sum;
}

class Expander {
public:
  /// In the value's own width. With `IsExact`, as its sign extension.
  Polynomial of(Value *V, bool IsExact = false) {
    if (const auto Found = Known.find({V, IsExact}); Found != Known.end())
      return Found->second;
    std::optional<Polynomial> Expanded = expand(V, IsExact);
    if (!Expanded || Expanded->size() > MaxTerms ||
        any_of(*Expanded,
               [](const auto &Term) { return Term.first.size() > MaxTerms; }))
      Expanded =
          IsExact ? extension(V, Instruction::SExt) : Polynomial{{{V}, 1}};
    return Known[{V, IsExact}] = *Expanded;
  }

private:
  /// Bounds the time that multiplying out takes.
  static constexpr size_t MaxTerms = 48;

  /// All equal extensions are one unknown, which a constant names.
  Polynomial extension(Value *Narrow, unsigned Opcode) {
    const unsigned Bits = Narrow->getType()->getIntegerBitWidth();
    Polynomial Wrapped = of(Narrow);
    for (uint64_t &Number : make_second_range(Wrapped))
      Number &= maskTrailingOnes<uint64_t>(Bits);
    const Value *Name = ConstantInt::get(Type::getInt64Ty(Narrow->getContext()),
                                         Extensions.size());
    return {
        {{Extensions.try_emplace({Opcode, Bits, Wrapped}, Name).first->second},
         1}};
  }

  std::optional<Polynomial> ofElement(GEPOperator &Element,
                                      const DataLayout &DL) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(64, 0);
    if (DL.getIndexTypeSizeInBits(Element.getType()) != 64 ||
        !Element.collectOffset(DL, 64, Indices, Offset))
      return std::nullopt;
    Polynomial Sum = addProduct(of(Element.getPointerOperand()), constant(1),
                                constant(Offset.getZExtValue()));
    for (auto &[Index, Size] : Indices)
      Sum = addProduct(Sum, of(Index, !Index->getType()->isIntegerTy(64)),
                       constant(Size.getZExtValue()));
    return Sum;
  }

  std::optional<Polynomial> expand(Value *V, bool IsExact) {
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Number = nullptr;
    if (auto *Element = dyn_cast<GetElementPtrInst>(V))
      return ofElement(*cast<GEPOperator>(Element), Element->getDataLayout());
    if (!V->getType()->isIntegerTy() || V->getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    if (match(V, m_APInt(Number)))
      return constant(Number->getSExtValue());
    if (match(V, m_BitCast(m_Value(Left))) && Left->getType() == V->getType())
      return of(Left, IsExact);
    if (match(V, m_Trunc(m_ZExtOrSExt(m_Value(Left)))) &&
        Left->getType() == V->getType())
      return of(Left, IsExact);
    if (match(V, m_SExtLike(m_Value(Left))))
      return of(Left, /*IsExact=*/true);
    if (match(V, m_ZExt(m_Value(Left))))
      return extension(Left, Instruction::ZExt);
    if (match(V, m_DisjointOr(m_Value(Left), m_Value(Right))))
      return addProduct(of(Left, IsExact), constant(1), of(Right, IsExact));
    if (!IsExact && match(V, m_Trunc(m_Value(Left))) &&
        Left->getType()->isIntegerTy(64))
      return of(Left);
    // An overflow that a flag rules out would have made the address poison.
    const auto *Operation = dyn_cast<OverflowingBinaryOperator>(V);
    if (!Operation || !isa<BinaryOperator>(V) ||
        (IsExact && !Operation->hasNoSignedWrap()))
      return std::nullopt;
    const Polynomial First = of(Operation->getOperand(0), IsExact);
    if (match(V, m_Shl(m_Value(), m_APInt(Number))) && Number->ult(64))
      return addProduct({}, First,
                        constant(uint64_t{1} << Number->getZExtValue()));
    if (Operation->getOpcode() == Instruction::Shl)
      return std::nullopt;
    const Polynomial Second = of(Operation->getOperand(1), IsExact);
    if (Operation->getOpcode() == Instruction::Mul)
      return addProduct({}, First, Second);
    return addProduct(
        First, Second,
        constant(Operation->getOpcode() == Instruction::Sub ? -1 : 1));
  }

  std::map<std::pair<Value *, bool>, Polynomial> Known;
  std::map<std::tuple<unsigned, unsigned, Polynomial>, const Value *>
      Extensions;
};

} // namespace

void mergeNeighbours(ArrayRef<std::pair<LoadInst *, size_t>> Loads) {
  Expander Addresses;
  std::map<std::pair<Type *, Polynomial>,
           SmallVector<std::pair<LoadInst *, size_t>, 4>>
      ByAddress;
  for (auto Each : Loads)
    ByAddress[{Each.first->getType(),
               Addresses.of(Each.first->getPointerOperand())}]
        .push_back(Each);
  for (const auto &Same : make_second_range(ByAddress)) {
    // One iteration may well write between two loads of its own.
    if (all_equal(make_second_range(Same)))
      continue;
    for (LoadInst *Later : drop_begin(make_first_range(Same))) {
      combineMetadataForCSE(Same.front().first, Later, /*DoesKMove=*/false);
      Later->replaceAllUsesWith(Same.front().first);
      Later->eraseFromParent();
    }
  }
}

} // namespace xteam::fuse
