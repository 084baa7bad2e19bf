// The working copy of a kernel. Every step works on it, so a step that refuses
// leaves the original as clang made it.

#ifndef XTEAM_REDUCE_SUPPORT_KERNEL_H
#define XTEAM_REDUCE_SUPPORT_KERNEL_H

#include "KernelPlan.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Error.h"

namespace xteam {

/// When a loop must give out its iterations as its schedule says.
enum class Reliance {
  Never,
  /// If the program asks for a single team.
  InOneTeam,
  /// If the program fixes the number of teams, or for a loop over a row's lanes
  /// the number of threads. Otherwise each iteration might have had a thread to
  /// itself.
  InFixedLaunch,
  Always,
};

class Kernel {
public:
  /// Copies `Original`, and adds every argument that the copy may come to need.
  Kernel(llvm::Function &Original, llvm::GlobalVariable &Environment);
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  ~Kernel();

  llvm::Function &Original;
  llvm::GlobalVariable &Environment;
  llvm::Function &F;
  abi::KernelPlan Plan{};

  /// How the body can tell which thread or team runs an iteration, if it can.
  std::string Observer;
  /// The body calls code that may need the runtime's state.
  bool NeedsRuntimeState = false;
  /// The loops write memory that other threads can see.
  bool Writes = false;
  /// A `distribute` loop may run more than once, in a loop of its team.
  bool RepeatsLoop = false;
  /// A thread may spin until another has done something.
  bool Waits = false;
  /// An iteration may leave something in its thread's own variables that later
  /// code can see. Known only for kernels with a schedule.
  bool HasPrivateState = false;
  /// What the kernel does besides storing its results.
  enum class Extra {
    Nothing,
    WritesBeforeResults,
    Anything
  } Also = Extra::Nothing;
  /// Code that one thread ran for its team runs on all threads of a group, each
  /// with its own copy of the team's variables.
  bool Replicates = false;
  /// The loop is a `parallel for`, whose reduction is the team step.
  bool ReducesPerThread = false;
  /// The most that any of the loops relies on its schedule.
  Reliance KeptSchedule = Reliance::Never;
  /// Bytes of reduction items that have become bins.
  uint64_t BinnedBytes = 0;
  /// For each array of bins, what its original is reached from, and its bytes.
  llvm::SmallVector<std::pair<const llvm::Value *, uint64_t>> BinnedArguments;
  /// Bytes that a thread has in flight in its widest loop.
  uint32_t BytesInFlight = 0;
  /// What the largest body needs for its arithmetic, roughly.
  uint32_t BodyRegisters = 0;

  llvm::Argument *argument(abi::ExtraArgument Which) const;
  llvm::Argument *carriedWord(unsigned Index) const;
  llvm::Value *hasFlag(llvm::IRBuilderBase &B, uint64_t Flag) const;

  /// The address of `Bytes` more bytes of the scratch that is kept zero.
  llvm::Value *takeZeroedScratch(llvm::IRBuilderBase &B, uint64_t Bytes);

  /// The width of this thread's group, as abi::WholeTeam describes it. For rows
  /// it is a call to WidthName until the loops are scheduled.
  llvm::Value *groupWidth(llvm::IRBuilderBase &B) const;
  static constexpr llvm::StringLiteral WidthName = "pending_width";
};

llvm::Value *leadsGroup(const Kernel &K, llvm::IRBuilderBase &B);
void syncGroupBefore(const Kernel &K, llvm::Instruction *I);

/// Why a kernel is left alone, and what its author can change.
llvm::Error refuse(const llvm::Twine &Reason);

/// Fields of the configuration in a kernel environment.
enum EnvironmentField : unsigned {
  UseStateMachineField = 0,
  ModeField = 2,
  MaxThreadsField = 4,
  MaxTeamsField = 6,
  ReductionBytesField = 7,
  ReductionRecordsField = 8,
};
inline constexpr int64_t SpmdModeBit = 2;

int64_t readField(const llvm::GlobalVariable &Environment,
                  EnvironmentField Field);
void writeField(llvm::GlobalVariable &Environment, EnvironmentField Field,
                int64_t Value);

/// Starts a conditional at the builder and leaves the builder in it. Returns
/// the first instruction after it.
llvm::Instruction *enterIf(llvm::IRBuilderBase &B, llvm::Value *Condition);

/// Returns the last blocks of both branches, and leaves the builder after them.
std::pair<llvm::BasicBlock *, llvm::BasicBlock *>
emitIfElse(llvm::IRBuilderBase &B, llvm::Value *Condition,
           llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);

/// Emits `Condition ? Then() : Else()` with a branch.
llvm::Value *emitChoice(llvm::IRBuilderBase &B, llvm::Value *Condition,
                        llvm::function_ref<llvm::Value *()> Then,
                        llvm::function_ref<llvm::Value *()> Else);

/// Starts an always-inlined `void (ptr, ptr)` that is built like `Sibling`.
llvm::Function *createCallback(llvm::Function &Sibling,
                               const llvm::Twine &Name);

/// The attributes that say how `F` is compiled, without those of a kernel.
llvm::AttrBuilder codeAttributes(const llvm::Function &F);

} // namespace xteam

#endif
