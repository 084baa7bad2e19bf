// Lets device code reach the memory that a GPU would, and no other.

#include "Queries.h"

#include <algorithm>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace xteam::sim {

static bool isMapped(const char *Address) {
  const uint64_t InPage = reinterpret_cast<uintptr_t>(Address) % getpagesize();
  return msync(const_cast<char *>(Address - InPage), 1, MS_ASYNC) == 0;
}

static bool isOnLaunchersStack(const char *Address) {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return false;
  void *Begin = nullptr;
  size_t Bytes = 0;
  pthread_attr_getstack(&Attributes, &Begin, &Bytes);
  pthread_attr_destroy(&Attributes);
  return Range{static_cast<char *>(Begin), Bytes}.holds(Address, 1);
}

static std::string describeHostAccess(const char *Address) {
  if (!isMapped(Address))
    return "invalid memory access at " + toHex(Address);
  const char *Place = "in the host's memory";
  if (Dl_info File; dladdr(Address, &File))
    Place = "among the host's globals";
  else if (isOnLaunchersStack(Address))
    Place = "on the host's stack";
  return "follows a host pointer: " + toHex(Address) + " is " + Place +
         "; is a map missing?";
}

/// Whether all devices reach these bytes of the host.
static bool isPinned(const char *Address, uint64_t Bytes) {
  auto &Recent = Current->launch().RecentlyPinned;
  for (const Range &Known : Recent)
    if (Known.holds(Address, Bytes))
      return true;
  std::shift_right(Recent.begin(), Recent.end(), 1);
  Recent.front() = pinnedRangeAt(Address);
  return Recent.front().holds(Address, Bytes);
}

[[gnu::noinline]] static const char *reachSlowly(const char *Address,
                                                 uint64_t Bytes) {
  const Thread &Self = *Current;
  if (Bytes == 0)
    return Address;
  if (const Block *Near = blockNear(Address)) {
    if (!Near->isLiveAt(Address, Bytes))
      fault(Self, describeMiss(*Near, Address, Bytes));
    if (Near->Device != AnyDevice && Self.Device != AnyDevice)
      fault(Self, "runs on device " + std::to_string(Self.Device) +
                      " and reaches into the memory of device " +
                      std::to_string(Near->Device));
    return Near->storageOf(Address);
  }
  // On a GPU, these addresses would mean the thread's or the team's own.
  if (isOnAnyStack(Address))
    fault(Self, "reaches into the stack of another thread");
  if (Self.launch().Memory.isSharedByAnyTeam(Address))
    fault(Self, "reaches into the shared memory of another team");
  if (!MemoryIsUnified && !isPinned(Address, Bytes))
    fault(Self, describeHostAccess(Address));
  return Address;
}

/// Checks an access, and returns where its bytes are kept.
SIM_EXPORT("sim.reach", const char *, (const char *Address, uint64_t Bytes)) {
  if (const Block *Near = blockNear(Address)) {
    if (Near->isLiveAt(Address, Bytes) && Near->Device == Current->Device)
      return Near->storageOf(Address);
  } else if (isPrivate(Address) || isShared(Address)) {
    return Address;
  }
  return reachSlowly(Address, Bytes);
}

/// A GPU cannot run the host's code, even under unified shared memory.
SIM_EXPORT("sim.check_callee", void, (const char *Callee)) {
  if (!isPinned(Callee, 1))
    fault(*Current, "calls " + toHex(Callee) +
                        ", which is not device code; is it a pointer to the "
                        "host's function?");
}

} // namespace xteam::sim
