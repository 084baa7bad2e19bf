// xteam-repair: mends device code that clang or flang gets wrong, or that
// cannot run on a GPU as it stands. It always runs, after xteam-reduce.

#ifndef XTEAM_PASS_REPAIR_REPAIR_H
#define XTEAM_PASS_REPAIR_REPAIR_H

#include "reduce/support/Calls.h"
#include "reduce/support/Flow.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace xteam {

struct RepairPass : llvm::PassInfoMixin<RepairPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// The repairs that xteam-reduce needs too, so they run before it.
struct EarlyRepairPass : llvm::PassInfoMixin<EarlyRepairPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Precedes each run of OpenMPOpt on code whose effects have been inferred.
struct WidenEffectsPass : llvm::PassInfoMixin<WidenEffectsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Follows each run of OpenMPOpt that may make a kernel SPMD.
struct CompleteGuardsPass : llvm::PassInfoMixin<CompleteGuardsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

namespace repair {

// Each says whether it changed the module.
bool untypeCapturedWords(llvm::Module &M);
bool doubtPartialMaps(llvm::Module &M);
bool unrestrictDebugParameters(llvm::Module &M);
bool partSectionBases(llvm::Module &M);
bool replaceReductionHelpers(llvm::Module &M);
bool guardLastprivateCopies(llvm::Module &M);
bool passCapturesAsLists(llvm::Module &M);
bool keepTeamsSerial(llvm::Module &M);
bool renameCriticalLocks(llvm::Module &M);
bool callTasksDirectly(llvm::Module &M);
bool keepLargeFallbacksApart(llvm::Module &M);
bool mendIndirectEntries(llvm::Module &M);
bool nameKernelsByUnit(llvm::Module &M);
bool dropSimdHints(llvm::Module &M);
bool globaliseTemporaries(llvm::Module &M);
bool globaliseCopyprivates(llvm::Module &M);
bool globaliseHugeLocals(llvm::Module &M);
bool keepAllocasInLoops(llvm::Module &M);
bool placeLocals(llvm::Module &M);
bool shareTargetVariables(llvm::Module &M);
bool shareTeamVariables(llvm::Module &M);
bool preventWrongConversions(llvm::Module &M);
bool serializeLockedRegions(llvm::Module &M);

void refuseFlangOrdered(llvm::Module &M);
void keepConstantAddressesGeneric(llvm::Function &F);
void precedeAddressInference(llvm::PassInstrumentationCallbacks &Callbacks);
void doubtOpenMPOpt(llvm::PassInstrumentationCallbacks &Callbacks);
void hideFromOpenMPOpt(llvm::PassInstrumentationCallbacks &Callbacks);

/// Whether libomptarget reads from `G` the device address of a function that
/// was declared `indirect`.
bool namesIndirectFunction(const llvm::GlobalVariable &G);

llvm::SmallVector<llvm::CallInst *> allCallsTo(llvm::Module &M,
                                               llvm::StringRef Name);

/// The environment of the kernel that `Part` is, or was outlined from.
llvm::GlobalVariable *findEnvironment(llvm::Function &Part);

/// With debug information, a region only passes its arguments on to its code.
llvm::Function &codeOf(llvm::Function &Region);

/// In a kernel, the main thread is alone only between the start and the end.
llvm::Instruction *startOfOwnCode(llvm::Function &F);

/// The kernels that have a main thread.
llvm::SmallVector<llvm::Function *> genericKernels(llvm::Module &M);

/// The most that one variable may take of the stack of `F`.
uint64_t maxStackBytes(const llvm::Function &F);

/// The stores that fill a list of pointers which is passed to the runtime.
llvm::SmallVector<llvm::StoreInst *> storesIntoList(llvm::CallInst &Call,
                                                    unsigned Argument);

/// The local variable, if any, whose address is stored.
llvm::AllocaInst *storedLocal(llvm::StoreInst &Store);

/// For the length of a call that all threads make, points addresses of local
/// variables at one copy in shared memory, or makes the kernel serial.
void shareDuring(llvm::CallInst &Call, llvm::ArrayRef<llvm::Use *> Addresses);

/// Stops OpenMPOpt from making SPMD the kernel that `Kernel` starts and ends.
void keepGeneric(llvm::Function &Kernel);

/// Makes a kernel run with one thread for each team.
void makeSerial(llvm::GlobalVariable &Environment);

/// What the variables of one function may take of a team's shared memory, of
/// which there is at least 48 KiB.
inline constexpr uint64_t MaxSharedBytes = 16 << 10;

/// Adds an internal function, built for the same target as `Model`, and returns
/// its empty entry block.
llvm::BasicBlock *addFunctionLike(llvm::Function &Model,
                                  llvm::FunctionType *Type,
                                  const llvm::Twine &Name);

} // namespace repair
} // namespace xteam

#endif
