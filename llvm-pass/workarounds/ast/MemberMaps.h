// Up to clang 21, `map(s.p[:n])` also gave the pointer `s.p` storage on the
// device, and attached it. Clang 22 maps only what it points to, and attaches
// the pointer only if that is present already. A kernel that names `s.p` then
// reads a host address, or memory beside the members that were mapped.
//
// Mapping the pointer everywhere again would break programs that map the whole
// struct later, as a present part cannot grow. So this looks at how the unit
// uses each struct. It changes only the host's code.

#ifndef XTEAM_WORKAROUNDS_AST_MEMBERMAPS_H
#define XTEAM_WORKAROUNDS_AST_MEMBERMAPS_H

#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace xteam::ast {

class MemberMaps {
public:
  /// Takes note of a construct that maps data. Others are ignored.
  void add(clang::OMPExecutableDirective &);

  /// Adds the missing maps to the constructs that came since the last call.
  void completeMaps(clang::ASTContext &);

  /// What the constructs of the unit say about its structs.
  struct Facts {
    using Declarations = llvm::SmallPtrSet<const clang::Decl *, 8>;
    /// Records that a construct maps in whole or in part, and the variables
    /// through which it does.
    Declarations Stored;
    /// The variables through which a data construct does so.
    Declarations StoredAhead;
    /// Pointers that a kernel uses without a clause, and the records that a
    /// kernel can reach through any pointer.
    Declarations Followed;
    /// Pointer members of which a data construct maps only the target.
    Declarations Unattached;
  };

private:
  Facts Unit;
  llvm::SmallSetVector<clang::OMPExecutableDirective *, 8> Pending;
};

} // namespace xteam::ast

#endif
