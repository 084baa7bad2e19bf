// The functions that clang and flang generate for constructs. Only their names
// tell them from the program's own.

#ifndef XTEAM_KMPC_OUTLINED_H
#define XTEAM_KMPC_OUTLINED_H

#include "LLVM.h"

namespace xteam::kmpc {

/// A kernel, its version for the host, or what was outlined from either. The
/// device's pointer to an `indirect` function has such a name too.
bool isNamedAfterTarget(const GlobalValue &G);

/// Any target, teams, parallel or task region of clang's.
bool isOutlinedByClang(const Function &F);
/// A teams or parallel region of clang's, on a device.
bool isClangDeviceRegion(const Function &F);
/// The function that holds a task's code, on the host.
bool isHostTaskBody(const Function &F);

bool isOutlinedByFlang(const Function &F);
/// The name of the target region or procedure that flang outlined `F` from.
StringRef flangOriginOf(const Function &F);

/// Takes two lists of pointers to reduction items, and combines into the first.
bool isCombiner(const Function &F);

/// A region, loop body, initialiser or combiner of either compiler.
bool isGenerated(const Function &F);

/// With debug information, clang has a region only pass its arguments on to a
/// second function. Returns that, or else the region.
Function &codeOf(Function &Region);
/// Null unless `Code` is the second function of a teams or parallel region.
Function *regionAround(Function &Code);

/// The kernel and the functions that clang outlined from it for `teams` and for
/// debug information, each before the one that it calls.
SmallVector<Function *> findTeamCode(Function &Kernel);
/// The call by which clang's code for `target` enters that for `teams`, if any.
CallInst *findTeamsCall(Function &Kernel);

} // namespace xteam::kmpc

#endif
