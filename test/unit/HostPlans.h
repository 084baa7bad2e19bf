// Plans like those that the plugin makes, for the host library's tests.

#ifndef XTEAM_TEST_HOSTPLANS_H
#define XTEAM_TEST_HOSTPLANS_H

#include "KernelPlan.h"

/// A sum of doubles whose result is the first kernel argument.
inline xteam::abi::KernelPlan sumPlan() {
  xteam::abi::KernelPlan Plan = {};
  Plan.Shape = xteam::abi::LoopShape::Grid;
  Plan.TeamBytes = Plan.AccumulatorBytes = Plan.BytesPerIteration = 8;
  Plan.CarriedWords = Plan.NumArguments = 1;
  Plan.Arguments[0].CarriedBytes = 8;
  Plan.MaxThreads = 1024;
  Plan.WorkPerIteration = 4;
  Plan.RunLength = 2;
  return Plan;
}

#endif
