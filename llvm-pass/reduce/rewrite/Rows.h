// A `distribute` loop around a parallel one. Each of its iterations, a row,
// goes to a group of threads whose width suits the length of the inner loop.

#ifndef XTEAM_REDUCE_REWRITE_ROWS_H
#define XTEAM_REDUCE_REWRITE_ROWS_H

#include "reduce/support/Kernel.h"
#include "reduce/support/Markers.h"

namespace xteam {

struct RowGroups {
  /// Where the width is kept.
  llvm::AllocaInst *Width = nullptr;
  /// For emitRow.
  llvm::Value *ShareLog2 = nullptr;
};

/// Has each team measure one of its rows before the outer loop.
RowGroups chooseRowGroups(Kernel &K, llvm::ArrayRef<WorkLoop> Loops);

/// The row that is this team's `Nth`.
llvm::Value *emitRow(llvm::IRBuilderBase &B, llvm::Value *Nth,
                     llvm::Value *ShareLog2);

/// Replaces the placeholders of Kernel::groupWidth.
void resolveGroupWidth(Kernel &K, const RowGroups &Rows);

} // namespace xteam

#endif
