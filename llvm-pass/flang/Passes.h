// What flang 22 leaves undone in offloaded code. Other modules are not touched.

#ifndef XTEAM_FLANG_PASSES_H
#define XTEAM_FLANG_PASSES_H

#include "llvm/IR/PassManager.h"

namespace xteam::flang {

bool isFromFlang(const llvm::Module &M);

/// Tells the host library of the maps that pass it by; see __xteam_map_changes.
struct CountMapChangesPass : llvm::PassInfoMixin<CountMapChangesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Gives each instruction a debug location in its own function. flang leaves
/// some of the kernel's in outlined regions, which stops the device link.
struct MendDebugLocationsPass : llvm::PassInfoMixin<MendDebugLocationsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Starts minima and maxima from infinity, and reduces across teams where only
/// a `distribute parallel do` has the clause.
struct MendReductionsPass : llvm::PassInfoMixin<MendReductionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Gives a loop that may ask for its thread or team the schedule of its
/// clauses.
struct RestoreSchedulesPass : llvm::PassInfoMixin<RestoreSchedulesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Turns maths that the back end cannot compile into the vendor's functions.
struct UseVendorMathsPass : llvm::PassInfoMixin<UseVendorMathsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Reports the calls to Fortran's runtime that are left in a linked image.
struct ReportRuntimeCallsPass : llvm::PassInfoMixin<ReportRuntimeCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Makes a teams reduction right that flang has put inside a loop.
struct MendRepeatedReductionsPass
    : llvm::PassInfoMixin<MendRepeatedReductionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam::flang

#endif
