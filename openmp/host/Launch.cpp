// Stands between a program and __tgt_target_kernel: chooses the grid, supplies
// scratch, and takes the short cut for results. libomptarget does the rest.

#include "Launch.h"
#include "Device.h"
#include "LaunchChoice.h"
#include "PinnedResults.h"
#include "Settings.h"
#include "Shortcuts.h"

#include <algorithm>
#include <cstdio>

namespace xteam::host {

LaunchShape (*ShapeOverride)(const abi::KernelPlan &Plan) = nullptr;

static bool isRewritten(const abi::KernelPlan &Plan) {
  return Plan.Shape != abi::LoopShape::Plain;
}

/// The smaller of a clause and an environment variable, of those that are set.
static uint32_t userCount(uint32_t Clause, uint32_t Variable) {
  if (Clause == 0 || Clause > INT32_MAX)
    return Variable;
  return Variable == 0 ? Clause : std::min(Clause, Variable);
}

static LaunchRequest makeRequest(const KernelArguments &Arguments,
                                 int32_t NumTeams) {
  const Settings &Wanted = settings();
  return {
      .TripCount = Arguments.TripCount,
      .Teams = NumTeams == NoTeamsConstruct
                   ? 1
                   : userCount(Arguments.NumTeams[0], Wanted.NumTeams),
      .Threads = userCount(Arguments.ThreadLimit[0], Wanted.TeamsThreadLimit),
      .Reproducible = Wanted.Reproducible,
  };
}

static LaunchChoice choose(const abi::KernelPlan &Plan,
                           const LaunchRequest &Request, const Device &Target) {
  if (!isRewritten(Plan))
    return {choosePlainLaunch(Request)};
  if (ShapeOverride)
    return {ShapeOverride(Plan)};
  return chooseLaunch(Plan, Request, Target.ResidentThreads,
                      Target.Table ? &*Target.Table : nullptr);
}

static std::string describeOrigin(const abi::KernelPlan &Plan,
                                  const LaunchRequest &Request,
                                  const LaunchChoice &Choice,
                                  const Device &Target) {
  if (Choice.Row)
    return Target.TableOrigin + ":" + std::to_string(Choice.Row->Line);
  if (Request.Teams != 0)
    return "user";
  if (Request.Reproducible)
    return "reproducible";
  return isRewritten(Plan) ? "rule" : "libomptarget";
}

static void trace(const char *KernelName, const abi::KernelPlan &Plan,
                  const LaunchRequest &Request, const LaunchChoice &Choice,
                  const Device &Target, uint32_t NumPinned) {
  auto Count = [](uint32_t Value) {
    return Value != 0 ? std::to_string(Value) : "?";
  };
  std::string Line =
      std::string("xteam: ") + KernelName +
      " device=" + std::to_string(Target.Number) +
      " trip=" + std::to_string(Request.TripCount) + " strategy=" +
      std::string(isRewritten(Plan) ? nameOf(Choice.Shape.Finish) : "plain") +
      " grid=" + Count(Choice.Shape.Teams) + "x" + Count(Choice.Shape.Threads) +
      " pinned=" + std::to_string(NumPinned) + "/" +
      std::to_string(Plan.NumResults) +
      " from=" + describeOrigin(Plan, Request, Choice, Target) + "\n";
  std::fputs(Line.c_str(), stderr);
}

static int launch(void *Location, Device &Target, int32_t NumTeams,
                  void *Region, KernelArguments Arguments,
                  const abi::KernelPlan &Plan, const char *KernelName) {
  LaunchRequest Request = makeRequest(Arguments, NumTeams);
  LaunchChoice Choice = choose(Plan, Request, Target);
  const LaunchShape &Shape = Choice.Shape;
  PinnedResults Results = Target.SharesHostMemory
                              ? PinnedResults()
                              : PinnedResults(Plan, Arguments, Target.Number);
  if (settings().Trace)
    trace(KernelName, Plan, Request, Choice, Target, Results.size());

  size_t NumExtra =
      isRewritten(Plan) ? abi::NumExtraArguments + Plan.CarriedWords : 0;
  MapEntries Entries(Arguments, NumExtra);
  translatePointers(Arguments, Entries, Target.Number);
  std::array<uint64_t, abi::NumExtraArguments + abi::MaxCarriedWords> Extra{};
  if (Request.Teams != 0)
    Extra[abi::Flags] |= abi::UserTeamCount;
  if (std::holds_alternative<AtomicFinish>(Shape.Finish))
    Extra[abi::Flags] |= abi::AtomicFinish;

  std::unique_ptr<Scratch> Memory;
  if (Plan.ZeroedBytes != 0 || Plan.TeamBytes != 0 || Results.size() != 0) {
    Memory = Target.Pool.take();
    Extra[abi::ZeroedScratch] =
        reinterpret_cast<uintptr_t>(Memory->Zeroed.reserve(Plan.ZeroedBytes));
    Extra[abi::TeamScratch] = reinterpret_cast<uintptr_t>(
        Memory->Teams.reserve(size_t{Plan.TeamBytes} * Shape.Teams));
    Extra[abi::Flags] |=
        Results.stage(Memory->Results, Entries,
                      std::span(Extra).subspan(abi::NumExtraArguments));
    // libomptarget would return early and never say when the memory is free. A
    // `nowait` launch runs in a task of its own, which may as well wait here.
    Arguments.Flags &= ~NoWaitFlag;
  }

  for (size_t I = 0; I < NumExtra; ++I)
    Entries.setLiteral(Arguments.NumEntries + I, Extra[I]);
  Entries.storeIn(Arguments);
  Arguments.NumTeams[0] = Shape.Teams;
  Arguments.ThreadLimit[0] = Shape.Threads;
  int Status = __tgt_target_kernel(
      briefLocation(Location), Target.Number, static_cast<int32_t>(Shape.Teams),
      static_cast<int32_t>(Shape.Threads), Region, &Arguments);

  if (Status == 0)
    Results.copyBack();
  if (Memory)
    Target.Pool.giveBack(std::move(Memory));
  return Status;
}

} // namespace xteam::host

int __xteam_launch_kernel(void *Location, int64_t Device, int32_t NumTeams,
                          int32_t ThreadLimit, void *Region,
                          void *KernelArguments,
                          const xteam::abi::KernelPlan *Plan,
                          const char *KernelName) {
  using namespace xteam;
  auto *Arguments = static_cast<host::KernelArguments *>(KernelArguments);
  if (host::Device *Target = host::Device::find(Device))
    return host::launch(Location, *Target, NumTeams, Region, *Arguments, *Plan,
                        KernelName);
  // No kernel will run: libomptarget reports the error or asks for the host's.
  return __tgt_target_kernel(Location, Device, NumTeams, ThreadLimit, Region,
                             Arguments);
}
