// Stands between a program and __tgt_target_kernel: chooses the grid, supplies
// scratch, and takes the short cut for results. libomptarget does the rest.

#include "Launch.h"
#include "CarriedInputs.h"
#include "Device.h"
#include "Formulas.h"
#include "HeldMappings.h"
#include "LaunchChoice.h"
#include "PinnedResults.h"
#include "Runtime.h"
#include "Settings.h"
#include "Shortcuts.h"

#include <algorithm>
#include <atomic>
#include <cstdio>

namespace xteam::host {

LaunchShape (*ShapeOverride)(const abi::KernelPlan &Plan) = nullptr;

static bool isFused(const abi::KernelPlan &Plan) {
  return Plan.Shape != abi::LoopShape::Plain;
}

/// The smaller of a clause and an environment variable, of those that are set.
static uint32_t userCount(uint32_t Clause, uint32_t Variable) {
  if (Clause == 0 || Clause > INT32_MAX)
    return Variable;
  return Variable == 0 ? Clause : std::min(Clause, Variable);
}

static LaunchRequest makeRequest(const KernelArguments &Arguments,
                                 int32_t NumTeams, const abi::KernelPlan &Plan,
                                 const MapEntries &Entries) {
  const Settings &Wanted = settings();
  LaunchRequest Request = {
      .TripCount = Arguments.TripCount,
      .Teams = NumTeams == abi::NoTeamsConstruct
                   ? 1
                   : userCount(Arguments.NumTeams[0], Wanted.NumTeams),
      .Threads = userCount(Arguments.ThreadLimit[0], Wanted.TeamsThreadLimit),
      .Reproducible = Wanted.Reproducible,
      .UsesDynamicShared = Arguments.DynamicSharedBytes != 0,
      .RowLength = evaluate(Plan.RowLength, Entries),
  };
  Request.Threads =
      userCount(evaluate(Plan.TeamSize, Entries), Request.Threads);
  if (Plan.Counting == abi::TeamCount::NotAsked) {
    Request.Teams = 0;
    Request.TripCount = evaluate(Plan.TripCount, Entries);
  }
  return Request;
}

static LaunchChoice choose(const abi::KernelPlan &Plan,
                           const LaunchRequest &Request, const Device &Target) {
  if (!isFused(Plan))
    return {choosePlainLaunch(Request)};
  if (ShapeOverride)
    return {ShapeOverride(Plan)};
  return chooseLaunch(Plan, Request, Target.Limits,
                      Target.Tuned ? &Target.Tuned->Table : nullptr);
}

namespace {

class Launch {
public:
  Launch(const void *Location, Device &Target, int32_t NumTeams, void *Region,
         const KernelArguments &Given, const abi::KernelPlan &Plan);

  void checkArguments(const char *KernelName) const;
  void trace(const char *KernelName) const;
  int run();

private:
  size_t numExtra() const {
    return isFused(Plan) ? abi::NumExtraArguments + Plan.CarriedWords : 0;
  }
  std::string describeOrigin() const;
  std::span<uint64_t> carriedWords() {
    return std::span(Extra).subspan(abi::NumExtraArguments);
  }
  bool isWorthSignal() const;
  void borrowScratch();
  KernelArguments finalArguments();
  int runAndWait();
  int runAndPoll();

  const void *Location;
  Device &Target;
  void *Region;
  KernelArguments Arguments;
  const abi::KernelPlan &Plan;
  MapEntries Entries;
  LaunchRequest Request;
  LaunchChoice Choice;
  PinnedResults Results;
  CarriedInputs Inputs;
  std::unique_ptr<Scratch> Memory;
  std::array<uint64_t, abi::NumExtraArguments + abi::MaxCarriedWords> Extra{};
  bool Polls = false;
};

} // namespace

Launch::Launch(const void *Location, Device &Target, int32_t NumTeams,
               void *Region, const KernelArguments &Given,
               const abi::KernelPlan &Plan)
    : Location(briefLocation(Location)), Target(Target), Region(Region),
      Arguments(Given), Plan(Plan), Entries(Given, numExtra()),
      Request(makeRequest(Given, NumTeams, Plan, Entries)),
      Choice(choose(Plan, Request, Target)) {
  Arguments.NumTeams[0] = Choice.Shape.Teams;
  Arguments.ThreadLimit[0] = Choice.Shape.Threads;
  if (keepsTeamCount(Plan, Request))
    Extra[abi::Flags] |= abi::UserTeamCount;
  if (Choice.SplitsRows)
    Extra[abi::Flags] |= abi::SplitRows;
  if (Request.Threads != 0)
    Extra[abi::Flags] |= abi::UserTeamSize;
  if (std::holds_alternative<AtomicFinish>(Choice.Shape.Finish))
    Extra[abi::Flags] |= abi::AtomicFinish;

  Arguments.DynamicSharedBytes += Choice.SharedBytes;
  Extra[abi::Flags] |= uint64_t{Choice.SharedBytes} << abi::DynamicSharedShift;

  bool KnowsAllEntries = !Entries.hasMapper();
  if (KnowsAllEntries && !Target.SharesHostMemory) {
    settleIdleEntries(Entries, Target.Number);
    Results.find(Plan, Entries, Target.Number,
                 Request.Teams == 1 || Request.Threads == 1);
    Inputs.find(Plan, Entries, Target);
    Extra[abi::Flags] |= Inputs.carry(Entries, carriedWords());
  }
  Inputs.noteCopies(Entries, Target);
  const bool WantsSignal = Plan.SignalsEnd && Target.MayPoll && isWorthSignal();
  if (WantsSignal || Plan.AccumulatorBytes != 0 || Choice.SplitsRows ||
      Plan.Counting == abi::TeamCount::NotAsked || Results.size() != 0)
    borrowScratch();
  Polls = KnowsAllEntries && WantsSignal &&
          HeldMappings::isCheap(Entries, Target.Number);
}

/// A kernel without a grid step must count its teams for the signal. That keeps
/// the device a microsecond longer, and saves the host about as much again.
bool Launch::isWorthSignal() const {
  // The first signal has to allocate its memory.
  constexpr uint64_t LaunchesToPayOff = 1000;
  constexpr uint32_t MostTeamsPerUnit = 16;
  static std::atomic<uint64_t> Launches;
  if (Plan.AccumulatorBytes != 0 || settings().Wait == WaitMode::Poll)
    return true;
  return Choice.Shape.Teams <= MostTeamsPerUnit * Target.Limits.ComputeUnits &&
         Launches.fetch_add(1, std::memory_order_relaxed) >= LaunchesToPayOff;
}

void Launch::borrowScratch() {
  Memory = Target.Pool.take();
  Extra[abi::ZeroedScratch] =
      reinterpret_cast<uintptr_t>(Memory->Zeroed.reserve(Plan.ZeroedBytes));
  Extra[abi::TeamScratch] = reinterpret_cast<uintptr_t>(
      Memory->Teams.reserve(size_t{Plan.TeamBytes} * Choice.Shape.Teams));
  Extra[abi::Flags] |= Results.stage(Memory->Results, Entries, carriedWords());
}

KernelArguments Launch::finalArguments() {
  for (uint64_t Word : std::span(Extra).first(numExtra()))
    Entries.appendLiteral(Word);
  return Entries.placedIn(Arguments);
}

int Launch::run() {
  std::optional<HeldMappings> Held;
  if (Polls || Inputs.hasPointers())
    Held.emplace(Location, Entries, Target.Number);
  Inputs.translatePointers(Target.Number);
  // libomptarget would return early and never say when the kernel has ended. A
  // `nowait` launch runs in a task of its own, which may as well wait here.
  if (Memory || (Held && !Held->empty()))
    Arguments.Flags &= ~abi::NoWaitFlag;
  return Polls ? runAndPoll() : runAndWait();
}

int Launch::runAndWait() {
  int Status = launchKernel(Location, Target.Number, Region, finalArguments());
  if (Status == 0)
    Results.copyBack();
  if (Memory)
    Target.Pool.giveBack(std::move(Memory));
  return Status;
}

/// A kernel's own word that it is done arrives microseconds before the
/// driver's.
int Launch::runAndPoll() {
  bool ResultsInMail = Plan.MailedWords != 0 && Results.areAllCarried();
  size_t Words = ResultsInMail ? 2 * Plan.MailedWords : 1;
  std::span Mailbox(reinterpret_cast<uint64_t *>(
                        Memory->Mailbox.reserve(Words * sizeof(uint64_t))),
                    Words);
  std::ranges::fill(Mailbox, 0);
  Extra[abi::Mailbox] = reinterpret_cast<uintptr_t>(Mailbox.data());
  if (ResultsInMail)
    Extra[abi::Flags] |= abi::ResultsInMailbox;

  int Status =
      Memory->Kernel.start(Location, Target.Number, Region, finalArguments());
  Target.Pool.reclaim();
  if (Status == 0) {
    Memory->Kernel.awaitMail(Mailbox);
    if (!ResultsInMail)
      Results.copyBack();
    // A kernel that ends without a word has not touched its results.
    else if (Mailbox.front() != 0)
      Results.takeFromMail(Mailbox);
  }
  Target.Pool.giveBackEarly(std::move(Memory));
  return Status;
}

/// The extra arguments follow the program's, so a miscount would shift them.
void Launch::checkArguments(const char *KernelName) const {
  if (isFused(Plan) && Plan.NumVariables != Entries.countArguments())
    fail(std::string(KernelName) + " takes " +
         std::to_string(Plan.NumVariables) +
         " variables, but the host passes " +
         std::to_string(Entries.countArguments()) +
         "; the region must use the same ones on both sides, and not both map "
         "and reduce a 'declare target link' variable");
}

std::string Launch::describeOrigin() const {
  if (Choice.Row)
    return Target.Tuned->Origin + ":" + std::to_string(Choice.Row->Line);
  if (Request.Teams != 0 && Request.Teams == Choice.Shape.Teams)
    return "user";
  if (Request.Reproducible)
    return "reproducible";
  return isFused(Plan) ? "rule" : "libomptarget";
}

void Launch::trace(const char *KernelName) const {
  auto Count = [](uint32_t Value) {
    return Value != 0 ? std::to_string(Value) : "?";
  };
  auto NumResults =
      std::count_if(Plan.Arguments, Plan.Arguments + Plan.NumArguments,
                    [](const abi::ArgumentPlan &Each) {
                      return Each.Use != abi::ArgumentUse::Input;
                    });
  const LaunchShape &Shape = Choice.Shape;
  std::string Line =
      std::string("xteam: ") + KernelName +
      " device=" + std::to_string(Target.Number) +
      " trip=" + std::to_string(Request.TripCount) + " strategy=" +
      std::string(isFused(Plan) ? nameOf(Shape.Finish) : "plain") +
      " grid=" + Count(Shape.Teams) + "x" + Count(Shape.Threads) +
      " pinned=" + std::to_string(Results.size()) + "/" +
      std::to_string(NumResults) + " inputs=" + std::to_string(Inputs.size()) +
      " wait=" + (Polls ? "poll" : "driver") + " from=" + describeOrigin() +
      "\n";
  std::fputs(Line.c_str(), stderr);
}

} // namespace xteam::host

/// Takes the place of __tgt_target_kernel, whose arguments come first, for each
/// kernel that was fused or has a reduction across teams.
int __xteam_launch_planned(void *Location, int64_t Device, int32_t NumTeams,
                           int32_t ThreadLimit, void *Region,
                           xteam::abi::KernelArguments *Arguments,
                           const xteam::abi::KernelPlan *Plan,
                           const char *KernelName) {
  using namespace xteam;
  host::checkArgumentsVersion(*Arguments);
  host::Device *Target = host::Device::find(Device);
  // libomptarget reports the error or asks for the host's version. Without the
  // region it cannot start the kernel, which would lack its extra arguments.
  if (!Target)
    return __tgt_target_kernel(Location, Device, NumTeams, ThreadLimit,
                               /*Region=*/nullptr, Arguments);

  host::Launch Prepared(Location, *Target, NumTeams, Region, *Arguments, *Plan);
  Prepared.checkArguments(KernelName);
  if (host::settings().Trace)
    Prepared.trace(KernelName);
  return Prepared.run();
}
