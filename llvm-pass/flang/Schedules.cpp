// Flang drops `schedule` and `dist_schedule` from device code, but keeps them
// in the host's version of the same region. Where a loop could tell, this
// copies them from there.

#include "flang/Passes.h"

#include "ParallelRegion.h"
#include "reduce/support/Calls.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMP.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace xteam::flang {

static cl::opt<std::string>
    HostFile("xteam-host-ir", cl::value_desc("file"),
             cl::desc("The host's version of flang's device code"));

namespace {

struct Queries {
  bool Thread = false, Team = false, Unknown = false;
};

} // namespace

static Queries findQueries(Function &Body) {
  Queries Found;
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&Body);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next]))
      for (Value *Operand : I.operands()) {
        auto *F = dyn_cast<Function>(Operand);
        if (!F || !Reached.insert(F))
          continue;
        Found.Thread |= F->getName() == "omp_get_thread_num";
        Found.Team |= F->getName() == "omp_get_team_num";
        Found.Unknown |= F->isDeclaration() && F->getName().starts_with("_Q");
      }
  return Found;
}

/// The target region or procedure from which `F` was outlined.
static StringRef originOf(const Function &F) {
  return F.getName().split("..omp_par").first;
}

/// The chunk size of the loops in `Origin` that have one of two schedules:
/// EvenChunks for the second, and nothing if they differ or it is no constant.
static std::optional<int64_t> findChunk(Module &Host, StringRef Origin,
                                        omp::OMPScheduleType Chunked,
                                        omp::OMPScheduleType Unchunked) {
  constexpr unsigned ScheduleArgument = 2;
  SmallSetVector<int64_t, 2> Sizes;
  for (Function &F : Host) {
    if (originOf(F) != Origin)
      continue;
    for (CallInst *Init : callsTo(F, "__kmpc_for_static_init")) {
      const auto Kind = static_cast<omp::OMPScheduleType>(
          cast<ConstantInt>(Init->getArgOperand(ScheduleArgument))
              ->getZExtValue());
      const auto *Size = dyn_cast<ConstantInt>(*std::prev(Init->arg_end()));
      if (Kind == Chunked && !Size)
        return std::nullopt;
      if (Kind == Chunked || Kind == Unchunked)
        Sizes.insert(Kind == Chunked ? Size->getSExtValue() : abi::EvenChunks);
    }
  }
  if (Sizes.size() > 1)
    return std::nullopt;
  return Sizes.empty() ? abi::EvenChunks : Sizes.front();
}

static void restoreSchedule(CallInst &Loop, const Queries &Asks, Module &Host) {
  using enum omp::OMPScheduleType;
  const StringRef Origin = originOf(*Loop.getFunction());
  const bool SpreadsTeams = calleeName(Loop).contains("_distribute_");
  const bool SpreadsThreads = calleeName(Loop).contains("_for_");
  const auto Team =
      SpreadsTeams
          ? findChunk(Host, Origin, OrderedDistributeChunked, OrderedDistribute)
          : abi::EvenChunks;
  const auto Thread =
      SpreadsThreads
          ? findChunk(Host, Origin, UnorderedStaticChunked, UnorderedStatic)
          : abi::EvenChunks;
  if (!Team || !Thread) {
    if (Asks.Team || Asks.Thread)
      Host.getContext().emitError(
          "in " + omp::prettifyFunctionName(Origin) +
          ", flang 22 drops the schedule of a loop that asks for its thread or "
          "team; give all loops of the region the same constant chunk size");
    return;
  }

  // The host's code does not tell `static` from no clause, and even chunks are
  // slow. So they are only for a loop that asks.
  const bool SetsTeam = SpreadsTeams && (*Team != abi::EvenChunks || Asks.Team);
  const bool SetsThread =
      SpreadsThreads && (*Thread != abi::EvenChunks ||
                         (Asks.Thread && (SetsTeam || !SpreadsTeams)));
  // The chunk sizes come before the last argument, the threads' last.
  const auto Set = [&](unsigned FromEnd, int64_t Size) {
    Use &Argument = Loop.getArgOperandUse(Loop.arg_size() - FromEnd);
    Argument.set(ConstantInt::getSigned(Argument->getType(), Size));
  };
  if (SetsTeam)
    Set(SpreadsThreads ? 3 : 2, *Team);
  if (SetsThread)
    Set(2, *Thread);
}

PreservedAnalyses RestoreSchedulesPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  std::unique_ptr<Module> Host;
  for (Function &F : M)
    for (CallInst *Loop : callsTo(F, "__kmpc_")) {
      if (HostFile.empty() || !calleeName(*Loop).contains("_static_loop_"))
        continue;
      const Queries Asks = findQueries(*cast<Function>(Loop->getArgOperand(1)));
      if (!Asks.Thread && !Asks.Team && !Asks.Unknown)
        continue;
      SMDiagnostic Problem;
      if (!Host)
        Host = parseIRFile(HostFile, Problem, M.getContext());
      if (!Host) {
        M.getContext().emitError(HostFile + ": " + Problem.getMessage());
        return PreservedAnalyses::all();
      }
      restoreSchedule(*Loop, Asks, *Host);
    }
  return Host ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xteam::flang
