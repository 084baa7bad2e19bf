// Flattens a kernel into one function whose loops and reductions are markers,
// or says why it cannot. No later step knows the language.

#ifndef XTEAM_FUSE_RECOGNISE_RECOGNISE_H
#define XTEAM_FUSE_RECOGNISE_RECOGNISE_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Kernel.h"

namespace xteam::fuse {

llvm::Expected<Constructs> recognise(const Kernel &K);

} // namespace xteam::fuse

#endif
