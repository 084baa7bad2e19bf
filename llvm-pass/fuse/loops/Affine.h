// The addresses of a loop nest, as a base and a stride for each of its loops.
// Scalar evolution cannot see the loops, and would not multiply out
// `(row + 1) * pitch`.

#ifndef XTEAM_FUSE_LOOPS_AFFINE_H
#define XTEAM_FUSE_LOOPS_AFFINE_H

#include "fuse/loops/Copies.h"

#include <map>

namespace xteam::fuse {

/// A sum of products of numbered unknowns, in 64 bits that wrap around.
struct Polynomial {
  std::map<SmallVector<unsigned, 2>, uint64_t> Terms;

  Polynomial() = default;
  explicit Polynomial(uint64_t Number);
  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &) const = default;
  bool operator<(const Polynomial &Other) const { return Terms < Other.Terms; }

  int64_t constantPart() const;
  Polynomial unknownPart() const { return *this + Polynomial(-constantPart()); }
};

/// `Base` plus each index times its stride. None of them varies in the nest.
struct Affine {
  Polynomial Base;
  SmallVector<Polynomial, 3> Strides;
};

/// In bytes from an invariant pointer, which is the unknown of this number.
struct AffineAddress : Affine {
  unsigned Object;
};

class AffineAccesses {
public:
  /// Looks at the early loads and stores that every iteration makes.
  AffineAccesses(ArrayRef<Dimension> Dimensions, const LoopBody &Body);

  /// Null if the access is not affine.
  const AffineAddress *of(const Instruction *Access) const;

  /// Whether the addresses hold for these extents: where no flag rules out that
  /// narrow arithmetic wraps around, this checks that it does not.
  Value *emitHolds(IRBuilderBase &B, ArrayRef<Value *> Extents,
                   const BodyCopier &Copier) const;
  Value *emit(IRBuilderBase &B, const Polynomial &Sum,
              const BodyCopier &Copier) const;
  Value *objectOf(const AffineAddress &Address,
                  const BodyCopier &Copier) const {
    return Copier.invariant(Unknowns[Address.Object]);
  }

private:
  class Expander;

  /// A number that must fit so many bits.
  struct Assumption {
    Affine Number;
    unsigned Bits;
    bool IsSigned;
  };

  /// The first stand for the indices. An integer means its sign extension.
  SmallVector<Value *> Unknowns;
  SmallVector<Assumption, 2> Assumptions;
  SmallDenseMap<const Instruction *, AffineAddress, 4> Addresses;
};

} // namespace xteam::fuse

#endif
