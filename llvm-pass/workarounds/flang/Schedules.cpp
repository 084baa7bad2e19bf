// Flang drops `schedule` and `dist_schedule` from device code, but keeps them
// in the host's version of the same region. Where a loop could tell, this
// copies them from there.

#include "kmpc/Fortran.h"
#include "kmpc/Loops.h"
#include "kmpc/Outlined.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"
#include "llvm/Frontend/OpenMP/OMP.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

namespace xteam::workarounds {

static cl::opt<std::string>
    HostFile("xteam-host-ir", cl::value_desc("file"),
             cl::desc("The host's version of flang's device code"));

namespace {
/// What a loop's body asks for. A procedure of another file may ask for either.
struct Queries {
  bool Thread = false, Team = false, Unknown = false;
};
} // namespace

static Queries findQueries(Function &Body) {
  Queries Found;
  for (const Function *F : findReached(Body)) {
    Found.Thread |= kmpc::identify(F) == Fn::ThreadNumber;
    Found.Team |= kmpc::identify(F) == Fn::TeamNumber;
    Found.Unknown |= F->isDeclaration() && kmpc::isFortranProcedure(*F);
  }
  return Found;
}

/// The chunk size of the loops in `Origin` that have one of two schedules:
/// EvenChunks for the second, and nothing if they differ or it is no constant.
static std::optional<int64_t> findChunk(Module &Host, StringRef Origin,
                                        omp::OMPScheduleType Chunked,
                                        omp::OMPScheduleType Unchunked) {
  SmallSetVector<int64_t, 2> Sizes;
  for (const kmpc::LoopStart Start : kmpc::LoopStart::in(Host)) {
    if (kmpc::flangOriginOf(*Start->getFunction()) != Origin)
      continue;
    const auto *Size = dyn_cast<ConstantInt>(Start.chunk());
    if (Start.schedule() == Chunked && !Size)
      return std::nullopt;
    if (Start.schedule() == Chunked)
      Sizes.insert(Size->getSExtValue());
    else if (Start.schedule() == Unchunked)
      Sizes.insert(abi::EvenChunks);
  }
  if (Sizes.size() > 1)
    return std::nullopt;
  return Sizes.empty() ? abi::EvenChunks : Sizes.front();
}

static void restoreSchedule(kmpc::CallbackLoop Loop, const Queries &Asks,
                            Module &Host) {
  using enum omp::OMPScheduleType;
  const StringRef Origin = kmpc::flangOriginOf(*Loop->getFunction());
  Use *OfTeams = Loop.teamChunk(), *OfThreads = Loop.threadChunk();
  const auto Team = OfTeams ? findChunk(Host, Origin, OrderedDistributeChunked,
                                        OrderedDistribute)
                            : abi::EvenChunks;
  const auto Thread =
      OfThreads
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
  const bool SetsTeam = OfTeams && (*Team != abi::EvenChunks || Asks.Team);
  const bool SetsThread =
      OfThreads &&
      (*Thread != abi::EvenChunks || (Asks.Thread && (SetsTeam || !OfTeams)));
  if (SetsTeam)
    OfTeams->set(ConstantInt::getSigned((*OfTeams)->getType(), *Team));
  if (SetsThread)
    OfThreads->set(ConstantInt::getSigned((*OfThreads)->getType(), *Thread));
}

void restoreSchedules(Module &M) {
  if (HostFile.empty())
    return;
  std::unique_ptr<Module> Host;
  for (const kmpc::CallbackLoop Loop : kmpc::CallbackLoop::in(M)) {
    const Queries Asks = findQueries(*Loop.body());
    if (!Asks.Thread && !Asks.Team && !Asks.Unknown)
      continue;
    SMDiagnostic Problem;
    if (!Host)
      Host = parseIRFile(HostFile, Problem, M.getContext());
    if (!Host) {
      M.getContext().emitError(HostFile + ": " + Problem.getMessage());
      return;
    }
    restoreSchedule(Loop, Asks, *Host);
  }
}

} // namespace xteam::workarounds
