#ifndef XTEAM_LANES_FOLDLANES_H
#define XTEAM_LANES_FOLDLANES_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace xteam::lanes {

struct FoldLanesOptions {
  /// `lanes=N`: the width of every function. Zero leaves it to the target.
  unsigned Lanes = 0;
  /// `linked`: the module is a whole device image, which has one width.
  bool Linked = false;

  static llvm::Expected<FoldLanesOptions> parse(llvm::StringRef Parameters);
};

// xteam-fold-lanes turns lane-count queries into constants. Each of these says
// whether the module was one for a GPU.

bool foldLanesWith(llvm::Module &M, FoldLanesOptions Options);
inline bool foldLanes(llvm::Module &M) { return foldLanesWith(M, {}); }
inline bool foldLinkedLanes(llvm::Module &M) {
  return foldLanesWith(M, {.Linked = true});
}

} // namespace xteam::lanes

#endif
