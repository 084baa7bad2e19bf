// Takes launches from libomptarget. Its host plugin maps the data and calls the
// kernel's symbol, but passes no grid. So the request is noted on its way in,
// and the grid is chosen here as the GPU plugins would choose it.

#include "Machine.h"

#include <algorithm>
#include <dlfcn.h>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace xteam::sim {

using abi::ExecutionMode;
using abi::KernelArguments;
using abi::KernelEnvironment;

static thread_local const KernelArguments *PendingRequest;

/// Four teams for each of four compute units.
static constexpr uint64_t DefaultTeams = 16;
static constexpr uint64_t MinThreadsForShortLoops = 32;

static uint32_t chooseLanes(const Kernel &Code) {
  const uint64_t Wanted = settings().Lanes;
  if (Code.Lanes && Wanted && Wanted != Code.Lanes)
    fault(Code, "XTEAM_SIM_LANES is " + std::to_string(Wanted) +
                    ", but the code was compiled for " +
                    std::to_string(Code.Lanes) +
                    " lanes; build it with --xteam-sim=any-width");
  if (Code.Lanes)
    return Code.Lanes;
  return Wanted ? Wanted : MaxLanes;
}

static uint32_t chooseThreads(const Kernel &Code, const Grid &Shape,
                              uint32_t Requested) {
  const KernelEnvironment &Environment = *Code.Environment;
  uint64_t Limit = std::min<uint64_t>(MaxTeamSize, settings().MaxThreads);
  if (Environment.MaxThreads > 0)
    Limit = std::min<uint64_t>(Limit, Environment.MaxThreads);
  // Only the CUDA plugin asks what the kernel was compiled for.
  if (Code.Maker == Vendor::NVIDIA)
    Limit = std::min(Limit, Code.MaxThreads);
  const int32_t Default = Code.Maker == Vendor::NVIDIA ? 128 : 256;
  const uint32_t Wanted = Requested
                              ? Requested + (Shape.IsGeneric ? Shape.Lanes : 0)
                              : std::max(Environment.MinThreads, Default);
  return std::min<uint64_t>(Limit, Wanted);
}

/// A short loop gets smaller teams, in order to have more of them.
static uint32_t shrinkTeam(uint32_t Threads, uint64_t TripCount) {
  const uint64_t Share = (TripCount - 1) / DefaultTeams + 1;
  if (Share >= Threads)
    return Threads;
  return std::min<uint64_t>(
      Threads, std::max(std::bit_ceil(Share), MinThreadsForShortLoops));
}

static void chooseTeams(ExecutionMode Mode, const KernelArguments &Request,
                        Grid &Shape) {
  uint32_t &Threads = Shape.Threads[0];
  const uint64_t Trips = Request.TripCount;
  uint64_t Teams = DefaultTeams;
  if (Request.NumTeams[0]) {
    Teams = Request.NumTeams[0];
  } else if (Mode == abi::SpmdWithoutLoopMode) {
    Shape.Teams[0] = Trips ? (Trips - 1) / Threads + 1 : 1;
    return;
  } else if (Trips && Mode == abi::SpmdMode) {
    if (!Request.ThreadLimit[0])
      Threads = shrinkTeam(Threads, Trips);
    Teams = std::min(Teams, (Trips - 1) / Threads + 1);
  } else if (Trips) {
    Teams = std::min(Teams, Trips);
  }
  Shape.Teams[0] = std::min(Teams, settings().MaxTeams);
}

static Grid chooseGrid(const Kernel &Code, const KernelArguments &Request) {
  const ExecutionMode Mode =
      Code.Environment ? Code.Environment->Mode : abi::BareMode;
  Grid Shape;
  Shape.Lanes = chooseLanes(Code);
  Shape.IsGeneric = Mode == abi::GenericMode;
  Shape.DynamicSharedBytes =
      std::max(Request.DynamicSharedBytes,
               Code.Device ? Code.Device->DynamicSharedBytes : 0);
  if (Mode == abi::BareMode) {
    Shape.Teams = std::to_array(Request.NumTeams);
    Shape.Threads = std::to_array(Request.ThreadLimit);
  } else {
    Shape.Threads[0] = chooseThreads(Code, Shape, Request.ThreadLimit[0]);
    chooseTeams(Mode, Request, Shape);
  }
  const uint64_t Threads = volume(Shape.Threads);
  if (!Threads || !volume(Shape.Teams))
    fault(Code, "cannot launch an empty grid");
  if (Threads > Code.MaxThreads)
    fault(Code, "cannot launch teams of " + std::to_string(Threads) +
                    " threads: it was compiled for at most " +
                    std::to_string(Code.MaxThreads));
  return Shape;
}

SIM_EXPORT("sim.launch", void,
           (const Kernel *Code, const uint64_t *Arguments)) {
  if (!PendingRequest)
    fault(*Code, "was launched by code that was not linked with --xteam-sim");
  if (PendingRequest->NumEntries < Code->NumArguments)
    fault(*Code, "takes more arguments than the host passes; does the region "
                 "use a variable only when compiled for the device?");
  const Grid Shape = chooseGrid(*Code, *PendingRequest);
  // The host plugin describes a CPU here.
  if (Code->Device) {
    Code->Device->TicksPerSecond = 1'000'000'000;
    Code->Device->HardwareParallelism = 2 * MaxTeamSize / Shape.Lanes;
  }
  runGrid(*Code, Shape, Arguments);
}

/// Runs a constructor or destructor of an image.
SIM_EXPORT("sim.launch_one_thread", void, (const Kernel *Code)) {
  Grid Shape;
  Shape.Lanes = chooseLanes(*Code);
  runGrid(*Code, Shape, nullptr);
}

/// Kernels may reach the variables and functions of every image.
SIM_EXPORT("sim.add_image", void, (const char *Begin, const char *End)) {
  pin({Begin, static_cast<uint64_t>(End - Begin)});
}

SIM_EXPORT("sim.remove_image", void, (const char *Begin, const char *)) {
  unpin(Begin);
  // The host plugin loads each image from a file that it never removes.
  Dl_info Image;
  if (dladdr(Begin, &Image) &&
      std::string_view(Image.dli_fname).starts_with("/tmp/tmpfile_"))
    unlink(Image.dli_fname);
}

SIM_WRAP(__tgt_target_kernel, int,
         (void *Location, int64_t Device, int32_t NumTeams, int32_t ThreadLimit,
          void *Region, KernelArguments *Request)) {
  const CallForDevice Call(Device);
  // libomptarget completes the request in place before the kernel is called.
  const KernelArguments *Outer = std::exchange(PendingRequest, Request);
  const int Result = __tgt_target_kernel(Location, Device, NumTeams,
                                         ThreadLimit, Region, Request);
  PendingRequest = Outer;
  return Result;
}

} // namespace xteam::sim
