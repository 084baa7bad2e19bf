// The items of a construct's map clauses, and how they lie in memory.

#ifndef XTEAM_WORKAROUNDS_AST_MAPITEMS_H
#define XTEAM_WORKAROUNDS_AST_MAPITEMS_H

#include "workarounds/ast/Directives.h"

namespace xteam::ast {

struct MapItem {
  /// Null for `this`.
  clang::ValueDecl *Variable;
  Components Steps;

  clang::Expr *whole() const { return Steps.front().getAssociatedExpression(); }

  /// The last pointer that is followed on the way to the item.
  std::optional<MapItem> basePointer() const;

  /// The base pointer, if it is a member.
  std::optional<MapItem> memberPointer() const;

  /// The members that lead from the base pointer, or else from the variable, to
  /// the item.
  llvm::SmallVector<const clang::FieldDecl *> members() const;

  /// Tells one variable from another, and `this` of one class from another's.
  const clang::Decl *owner() const;
};

using MapItems = llvm::SmallVector<MapItem, 4>;

MapItems itemsOf(const clang::OMPExecutableDirective &);

bool namesVariable(const MapItems &, const clang::ValueDecl *Variable);

/// Whether clang gives both items one block of device memory.
bool shareBlock(const MapItem &, const MapItem &, clang::ASTContext &);

/// Whether one of the items is `Member`, or holds it.
bool isCovered(const MapItem &Member, const MapItems &, clang::ASTContext &);

/// Whether one of the items is in the same struct as `Member`.
bool hasSibling(const MapItem &Member, const MapItems &, clang::ASTContext &);

/// Whether a struct or array that the construct names may have only a part on
/// the device. An implicit map settles for one that was mapped earlier.
bool mayBePartlyMapped(const clang::OMPExecutableDirective &Target);

} // namespace xteam::ast

#endif
