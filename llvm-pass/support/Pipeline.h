// What the lists of passes and workarounds say about each entry.

#ifndef XTEAM_SUPPORT_PIPELINE_H
#define XTEAM_SUPPORT_PIPELINE_H

#include "kmpc/Fortran.h"
#include "kmpc/Kernel.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace xteam {

/// For the passes that run some of LLVM's own.
struct PassContext {
  ModuleAnalysisManager &Analyses;
  PassBuilder &Builder;
  OptimizationLevel Level;

  bool optimises() const { return Level != OptimizationLevel::O0; }
};

/// The modules that a pass runs on. All conditions that are named must hold.
enum Code : unsigned {
  AnyCode = 0,
  Host = 1 << 0,
  /// CUDA and HIP too.
  Gpu = 1 << 1,
  /// OpenMP's code for a GPU.
  Device = 1 << 2,
  Nvidia = 1 << 3,
  Amd = 1 << 4,
  Flang = 1 << 5,
  Optimised = 1 << 6,
};

inline unsigned classifyCode(const Module &M, const PassContext &Context) {
  const Triple &Target = M.getTargetTriple();
  return (Target.isGPU() || Target.isSPIR() ? Gpu : Host) |
         (kmpc::isDeviceCode(M) ? Device : 0) |
         (Target.isNVPTX() ? Nvidia : 0) | (Target.isAMDGCN() ? Amd : 0) |
         (kmpc::isFromFlang(M) ? Flang : 0) |
         (Context.optimises() ? Optimised : 0);
}

} // namespace xteam

#endif
