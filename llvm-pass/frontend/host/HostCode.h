// Repairs of the host's calls to libomptarget and libomp that the syntax tree
// cannot express. They are part of XteamPass, and serve Fortran too.

#ifndef XTEAM_FRONTEND_HOST_HOSTCODE_H
#define XTEAM_FRONTEND_HOST_HOSTCODE_H

#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/PassManager.h"

namespace xteam::frontend {

struct MendHostCodePass : llvm::PassInfoMixin<MendHostCodePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

using MapFlags = llvm::omp::OpenMPOffloadMappingFlags;

/// The map types of one construct's entries.
struct MapTypes {
  llvm::GlobalVariable &Table;

  const llvm::ConstantDataArray &entries() const {
    return *llvm::cast<llvm::ConstantDataArray>(Table.getInitializer());
  }
  unsigned size() const { return entries().getNumElements(); }
  MapFlags operator[](unsigned Entry) const {
    return static_cast<MapFlags>(entries().getElementAsInteger(Entry));
  }
  bool has(unsigned Entry, MapFlags Flags) const {
    return ((*this)[Entry] & Flags) == Flags;
  }
};

// Each says whether it changed the module.
bool copyFirstprivatesIntoTasks(const MapTypes &Types);
bool spareReadOnlyMemory(const MapTypes &Types);
bool limitTeamsWithTasks(llvm::Function &F);
bool reduceSingleTeamsAlone(llvm::Function &F);

} // namespace xteam::frontend

#endif
