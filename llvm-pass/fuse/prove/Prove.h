// This folder answers every question about what a valid program could observe.
// It changes no kernel, and counts what it cannot prove as observable.
//
//   Can the body tell its thread or team?           Prove.cpp
//   What do other threads and the host see of it?   Prove.cpp, TeamCode.h
//   Can it tell how many of them there are?         Counts.h
//   May an iteration rely on an earlier one?        Order.h, InnerLoop.h
//   May iterations wait for each other?             Order.h
//   Is an object's address observable?              Addresses.h
//   Could an access run earlier?                    Motion.h
//   Could other teams share a loop?                 Spreading.h
//   Could an atomic update wait until the end?      Atomics.h
//   Is an array only updated by its operator?       Histogram.h

#ifndef XTEAM_FUSE_PROVE_PROVE_H
#define XTEAM_FUSE_PROVE_PROVE_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Facts.h"

namespace xteam::fuse {

/// Finds out what the body does and can observe. Refuses if that ties it to the
/// threads that the compiler gave it.
Expected<Facts> proveBody(Function &F, const Constructs &Found);

} // namespace xteam::fuse

#endif
