// Some kernels have all threads of a team run code that is meant for one, or
// keep the team's variables where only one can reach them. They are right with
// one thread for each team, which is what a generic kernel gets if its parallel
// regions have no wrappers.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

void repair::makeSerial(GlobalVariable &Environment) {
  writeField(Environment, ModeField, omp::OMP_TGT_EXEC_MODE_GENERIC);
  writeField(Environment, UseStateMachineField, true);
  for (CallInst *Start :
       allCallsTo(*Environment.getParent(), "__kmpc_target_init"))
    if (findEnvironment(*Start->getFunction()) == &Environment)
      keepGeneric(*Start->getFunction());
}

/// Every kernel from flang that is not one parallel loop.
static bool isFlangTeam(Function &F) {
  // Only flang emits this global.
  if (!F.getParent()->getNamedGlobal((F.getName() + "_exec_mode").str()))
    return false;
  GlobalVariable *Environment = findEnvironment(F);
  return Environment &&
         readField(*Environment, ModeField) & omp::OMP_TGT_EXEC_MODE_GENERIC;
}

/// Clang takes `target` around `teams loop` for SPMD, and gives each team a
/// chunk for all its threads. But it emits no parallel region to share the
/// chunk, and runs only the chunk's first iteration.
static bool shortenUnsharedChunks(CallInst &Distribute) {
  constexpr unsigned LowerArgument = 4, ChunkArgument = 8;
  Value *Chunk = Distribute.getArgOperand(ChunkArgument);
  if (auto *Cast = dyn_cast<CastInst>(Chunk))
    Chunk = Cast->getOperand(0);
  auto *Query = dyn_cast<Instruction>(Chunk);
  if (!Query ||
      calleeName(*Query) != "__kmpc_get_hardware_num_threads_in_block")
    return false;
  // A bound is converted to go among a region's captured variables.
  for (User *Load : Distribute.getArgOperand(LowerArgument)->users())
    if (isa<LoadInst>(Load) && any_of(Load->users(), IsaPred<CastInst>))
      return false;
  Distribute.setArgOperand(
      ChunkArgument,
      ConstantInt::get(Distribute.getArgOperand(ChunkArgument)->getType(), 1));
  return true;
}

bool repair::keepTeamsSerial(Module &M) {
  SmallVector<GlobalVariable *> Serial;
  for (Function &F : M) {
    for (CallInst *Distribute : callsTo(F, "__kmpc_distribute_static_init"))
      if (shortenUnsharedChunks(*Distribute))
        Serial.push_back(findEnvironment(F));
    if (isFlangTeam(F))
      Serial.push_back(findEnvironment(F));
  }
  for (GlobalVariable *Environment : Serial)
    if (Environment)
      makeSerial(*Environment);
  return !Serial.empty();
}
