// Puts what was found and decided for a kernel into words.

#ifndef XTEAM_FUSE_REPORT_H
#define XTEAM_FUSE_REPORT_H

#include "fuse/launch/Launch.h"

namespace xteam::fuse {

/// For the remark on a kernel that was fused.
std::string summarise(const Decisions &Made);

// For the printer pass.

/// While the loops are markers, and their divisions hoisted but not replaced.
void printLoops(raw_ostream &Out, Function &F);
void printDecisions(raw_ostream &Out, const Decisions &Made);

} // namespace xteam::fuse

#endif
