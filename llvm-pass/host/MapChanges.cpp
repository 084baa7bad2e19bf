#include "host/Host.h"

#include "kmpc/Offloading.h"

void xteam::host::countMapChanges(llvm::Module &M) {
  // The host's code is compiled twice. Only the second time, with the device's
  // code in it, have the launches been redirected.
  if (kmpc::embeddedImages(M).empty())
    return;
  for (CallInst *Call :
       kmpc::callsTo(M, {Fn::DataBegin, Fn::DataUpdate, Fn::Launch})) {
    IRBuilder<> B(Call);
    B.CreateAtomicRMW(
        AtomicRMWInst::Add,
        M.getOrInsertGlobal("__xteam_map_changes", B.getInt64Ty()),
        B.getInt64(1), Align::Of<uint64_t>(),
        AtomicOrdering::SequentiallyConsistent);
  }
}
