// How far an address moves when an index grows by one. This only guides the
// choice among valid ways to run a loop, so overflows are ignored.

#ifndef XTEAM_SUPPORT_SLOPES_H
#define XTEAM_SUPPORT_SLOPES_H

#include "LLVM.h"

namespace xteam {

struct Slope {
  /// Ordered: each tells less than the one before.
  enum Kind {
    Constant,
    /// A multiple of a number that is not known, such as a row's length.
    Scaled,
    Irregular,
  } Is = Constant;
  int64_t Bytes = 0;

  bool isFlat() const { return Is == Constant && Bytes == 0; }
  /// Whether neighbouring indices mostly lie in one line of the cache.
  bool isGentle() const;
};

/// `Others` are indices that stay as they are.
Slope slopeOf(Value *Address, const Value *Index,
              ArrayRef<Value *> Others = {});

} // namespace xteam

#endif
