// Runs around the registration of a program's device code, which is a
// constructor of priority 101.
//
// There libomptarget makes each NVIDIA context that it starts sleep while it
// waits for a kernel, and waking up takes several times as long as a small
// kernel. This gives those contexts back the flags that they had: CUDA's
// default, or what the application chose.

#include "CudaDriver.h"
#include "Settings.h"

using namespace xteam::host;

/// The driver asks the linker for this symbol, which brings in this file.
extern "C" const char __xteam_host_startup = 0;

/// A pointer, because constructors of globals run later than these functions.
static std::vector<cuda::PrimaryContext> *FormerContexts;

#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpriority-ctor-dtor"
[[gnu::constructor(100)]] static void beforeRegistration() {
  if (settings().Wait != WaitMode::Block)
    FormerContexts = new std::vector(cuda::primaryContexts());
}

[[gnu::constructor(102)]] static void afterRegistration() {
  if (!FormerContexts)
    return;
  std::vector<cuda::PrimaryContext> Contexts = cuda::primaryContexts();
  // If the driver had not started, every context was inactive, without flags.
  FormerContexts->resize(Contexts.size());
  for (size_t I = 0; I < Contexts.size(); ++I)
    if (Contexts[I].IsActive && !(*FormerContexts)[I].IsActive)
      cuda::setPrimaryContextFlags(Contexts[I].Device,
                                   (*FormerContexts)[I].Flags);
  delete FormerContexts;
}
