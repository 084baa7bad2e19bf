// Plans like those that the plugin makes, for the host library's tests.

#ifndef XTEAM_TEST_HOSTPLANS_H
#define XTEAM_TEST_HOSTPLANS_H

#include "KernelPlan.h"

/// A sum of doubles whose result is the first kernel argument.
inline xteam::abi::KernelPlan sumPlan() {
  return {.Shape = xteam::abi::LoopShape::Grid,
          .TeamBytes = 8,
          .ZeroedBytes = 4,
          .CanFinishAtomically = 0,
          .SignalsEnd = 0,
          .MailedWords = 0,
          .CarriedWords = 1,
          .NumResults = 1,
          .Results = {{0, 0, 8, 0, xteam::abi::ArgumentUse::Result}},
          .MaxThreads = 1024,
          .WantedSharedBytes = 0,
          .StaticSharedBytes = 0,
          .BytesPerIteration = 8,
          .WorkPerIteration = 4,
          .GroupWidth = 2,
          .AccumulatorBytes = 8,
          .Registers = 32};
}

#endif
