// Has a kernel tell the host, as it returns, that its work is done. Neither
// does anything for a kernel whose effects may come later.

#ifndef XTEAM_REDUCE_REWRITE_SIGNALS_H
#define XTEAM_REDUCE_REWRITE_SIGNALS_H

#include "reduce/support/Kernel.h"

namespace xteam {

/// `HasResult` is what the grid step returned, before the builder.
void signalAfterResults(Kernel &K, llvm::IRBuilderBase &B,
                        llvm::Value *HasResult);

/// For a kernel without a grid step.
void signalAfterAllTeams(Kernel &K);

} // namespace xteam

#endif
