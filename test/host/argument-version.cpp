// Both entries of the host library that read a launch's arguments refuse a
// version that they do not know, and name it.
//
// RUN: %cxx_sim --offload-arch=sm_90 -std=c++20 --offload-host-only \
// RUN:   -c %s -o %t.o
// RUN: %cxx_sim --offload-arch=sm_90 %t.o -o %t
// RUN: not %t claim 2>&1 | FileCheck %s
// RUN: not %t launch 2>&1 | FileCheck %s

// CHECK: arguments of version 99, but this library reads version {{[0-9]+}};

#include "../../openmp/abi/Runtime.h"

int main(int, char **Words) {
  xteam::abi::KernelArguments Arguments{.Version = 99};
  const xteam::abi::KernelPlan Plan{};
  if (Words[1][0] == 'c')
    __xteam_claim_items(0, &Arguments, 1);
  else
    __xteam_launch_planned(nullptr, 0, 1, 1, nullptr, &Arguments, &Plan, "");
}
