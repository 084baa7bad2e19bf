// The state of a simulated GPU during one launch. One host thread runs the
// whole launch, so nothing here needs a lock.

#ifndef XTEAM_SIMULATOR_ENGINE_MACHINE_H
#define XTEAM_SIMULATOR_ENGINE_MACHINE_H

#include "DeviceMemory.h"
#include "Interface.h"
#include "Memory.h"
#include "Watchdog.h"

#include <array>
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <random>
#include <span>
#include <string>
#include <vector>

#define SIM_JOIN(Left, Right) Left##Right
#define SIM_UNIQUE(Number) SIM_JOIN(exported, Number)
#define SIM_EXPORT_AS(Function, Name, Result, Parameters)                      \
  [[gnu::visibility("default")]] Result Function Parameters __asm__(Name);     \
  Result Function Parameters

/// Starts the definition of a function that images call by `Name`. Files that
/// use it are compiled together, which keeps the numbers apart.
#define SIM_EXPORT(Name, Result, Parameters)                                   \
  SIM_EXPORT_AS(SIM_UNIQUE(__COUNTER__), Name, Result, Parameters)

/// Starts the definition of what a program calls in place of libomptarget's
/// function `Name`, which sim-link.cfg must list.
#define SIM_WRAP(Name, Result, Parameters)                                     \
  extern "C" Result Name Parameters;                                           \
  SIM_EXPORT("__wrap_" #Name, Result, Parameters)

/// After a switch of fibers the processor mispredicts every return, so nothing
/// on the way to one is a call.
#define SIM_SWITCHES [[gnu::always_inline]]

namespace xteam::sim {

using LaneMask = uint64_t;
using Dimensions = std::array<uint32_t, 3>;
using Context = boost::context::detail::fcontext_t;

using abi::MaxTeamSize;
inline constexpr uint32_t MaxLanes = abi::WidestWave;
inline constexpr uint32_t MaxResidentTeams = 8;

constexpr LaneMask laneBit(uint32_t Lane) { return LaneMask{1} << Lane; }
constexpr uint32_t firstLane(LaneMask Mask) { return std::countr_zero(Mask); }

constexpr uint64_t volume(Dimensions Size) {
  return uint64_t{Size[0]} * Size[1] * Size[2];
}

constexpr uint32_t coordinate(uint64_t Rank, Dimensions Size, unsigned Axis) {
  for (unsigned Lower = 0; Lower < Axis; ++Lower)
    Rank /= Size[Lower];
  return Rank % Size[Axis];
}

struct Grid {
  Dimensions Teams = {1, 1, 1};
  Dimensions Threads = {1, 1, 1};
  uint32_t Lanes = 0;
  uint32_t DynamicSharedBytes = 0;
  /// Generic mode lets threads leave while others still use team barriers.
  bool IsGeneric = false;
};

struct Launch;
struct Team;
struct Wave;

/// The lanes that did a wave operation together.
struct Meeting {
  LaneMask Lanes;
  /// Those whose operand was not zero.
  LaneMask Votes;
};

struct Barrier {
  uint32_t Id = 0;
  /// How many threads it waits for; zero for the whole team.
  uint32_t Threads = 0;
  /// The instruction, if all lanes of a wave must execute the same one.
  const void *AlignedAt = nullptr;
};

struct Thread : Registers {
  Context Suspended;
  Wave *Parent;
  uint32_t Lane;
  uint32_t Rank;
  uint32_t *PathBegin;
  /// The launch's device, at hand for each access to memory.
  int64_t Device;
  /// As a GPU would count it; see link/Stack.cpp.
  uint64_t StackInUse;

  // What the thread brings to the operation at which it waits, and its outcome.
  uint64_t Operand;
  LaneMask Members;
  const char *Operation;
  Barrier Awaited;
  Meeting Met;
  bool ReadAbsentLane;

  std::span<const uint32_t> path() const { return {PathBegin, PathEnd}; }
  Team &team() const;
  Launch &launch() const;
};

struct Wave {
  Team *Parent;
  Thread *Threads;
  LaneMask Present;
  LaneMask Live;

  // Each live lane that is not running is in one of these sets.
  LaneMask Ready;
  /// In the middle of a spin loop, giving way to others.
  LaneMask Paused;
  /// Waiting for the lanes of a member mask.
  LaneMask AtMasked;
  /// Waiting for whichever lanes reach the same point of the program.
  LaneMask AtConverged;
  LaneMask AtBarrier;

  /// The lanes whose converged operation is the team barrier.
  LaneMask BoundForBarrier;
  /// Ready lanes run upwards from this one, and wrap around.
  uint32_t FirstToRun;
  /// Turns for which converged lanes have waited for paused ones.
  uint32_t TurnsHeld;
  /// The operands of the last meeting of each lane.
  std::array<uint64_t, MaxLanes> Operands;
};

struct Team {
  Launch *Parent;
  uint64_t Rank;
  /// Which of the resident teams this is.
  uint32_t Seat;
  /// How many threads brought a true operand to the last barrier.
  uint32_t BarrierVotes;
  std::vector<Thread> Threads;
  std::vector<Wave> Waves;
  std::vector<Wave *> Order;
};

struct Launch {
  const Kernel &Code;
  Grid Shape;
  const uint64_t *Arguments;
  std::minstd_rand Random;
  uint64_t StackLimit;
  LaunchMemory Memory{Code, Shape.DynamicSharedBytes, StackLimit};
  std::array<Range, 4> RecentlyPinned{};
  Watchdog Progress{};
  Context Scheduler = nullptr;

  bool inLockStep() const { return Code.Maker == Vendor::AMD; }
};

inline Team &Thread::team() const { return *Parent->Parent; }
inline Launch &Thread::launch() const { return *team().Parent; }

/// Null outside device code.
[[gnu::tls_model("initial-exec")]] inline thread_local Thread *Current;

// HostPlugin.cpp
/// While this lives, what the host thread allocates through libomptarget, or
/// launches, is on the device that it names.
class CallForDevice {
public:
  explicit CallForDevice(int64_t Device);
  CallForDevice(const CallForDevice &) = delete;
  ~CallForDevice();

  static int64_t device();

private:
  int64_t Outer;
};

// Scheduler.cpp
void runGrid(const Kernel &Code, const Grid &Shape, const uint64_t *Arguments);

// Stack.cpp
/// The stack that a GPU would give each thread. Faults if that is too little.
uint64_t chooseStackLimit(const Kernel &Code);

// Fibers.cpp
/// Runs each ready lane until it waits or ends.
void runReadyLanes(Wave &W);
/// Puts the current thread into one of its wave's sets until it is ready again.
void waitIn(LaneMask &Set);
[[noreturn]] void exitThread();

// Meetings.cpp
Meeting meetMembers(const char *Operation, LaneMask Members, uint64_t Operand);
Meeting meetConverged(uint64_t Operand);
/// The operand of a lane in the last meeting, or poison if it took no part.
uint64_t readLane(uint32_t Lane);
/// Returns how many threads of the team voted.
uint32_t meetTeam(Barrier Awaited, bool Vote = false);
/// Lets other threads run.
void giveWay();
/// Readies the lanes whose wave operation is complete.
void completeMeetings(Wave &W);
/// Readies the threads whose barrier is complete.
void completeBarriers(Team &T);

// Faults.cpp
std::string toHex(const void *Address);
[[noreturn]] void fail(const std::string &Message);
[[noreturn]] void fault(const Kernel &Code, const std::string &Message);
[[noreturn]] void fault(const Team &T, const std::string &Message);
[[noreturn]] void fault(const Thread &T, const std::string &Message);
/// Turns crashes in device code, or at device addresses, into faults.
void catchSignals();

} // namespace xteam::sim

#endif
