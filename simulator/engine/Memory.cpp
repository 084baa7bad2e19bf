#include "Memory.h"
#include "Machine.h"

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <utility>

namespace xteam::sim {

struct SharedArena {
  char *Base = nullptr;
  std::bitset<MaxSharedSlots> Accessible;
};

/// What one launch at a time uses.
struct MemoryPool {
  MemoryPool *NextIdle = nullptr;
  std::map<size_t, std::vector<char *>> StacksBySize;
  std::array<SharedArena, MaxResidentTeams> Arenas;
};

// Pools are never freed: device destructors still launch after ours have run.
static std::mutex IdlePoolsMutex;
static MemoryPool *IdlePools;

/// Poisoned bytes before each shared variable.
static constexpr size_t FenceBytes = 64;
static constexpr uint64_t DynamicSharedAlignment = 16;

static char *mapSparsely(size_t Bytes, int Protection) {
  void *Start =
      mmap(nullptr, Bytes, Protection,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Start == MAP_FAILED)
    fail("cannot reserve " + std::to_string(Bytes >> 20) +
         " MiB of addresses: " + std::strerror(errno));
  // Only a small part is ever touched.
  madvise(Start, Bytes, MADV_NOHUGEPAGE);
  return static_cast<char *>(Start);
}

char *reserveAddresses(size_t Bytes) { return mapSparsely(Bytes, PROT_NONE); }

char *mapZeros(size_t Bytes) {
  return mapSparsely(Bytes, PROT_READ | PROT_WRITE);
}

static constexpr size_t AllStacksBytes = size_t{1} << 40;

static char *allStacks() {
  static char *const Start = reserveAddresses(AllStacksBytes);
  return Start;
}

bool isOnAnyStack(const char *Address) {
  return static_cast<size_t>(Address - allStacks()) < AllStacksBytes;
}

static MemoryPool *takePool() {
  const std::lock_guard Lock(IdlePoolsMutex);
  return IdlePools ? std::exchange(IdlePools, IdlePools->NextIdle)
                   : new MemoryPool;
}

/// The code generator that runs here spills everything, so a recursive call
/// takes many times the stack that it would on a GPU.
static size_t fiberStackBytes(const Kernel &Code, uint64_t StackLimit) {
  constexpr uint64_t SpillBytes = 384 << 10, Expansion = 32;
  return std::bit_ceil(Code.PrivateBytes + SpillBytes +
                       (Code.StackIsUnbounded ? Expansion * StackLimit : 0));
}

LaunchMemory::LaunchMemory(const Kernel &Code, uint64_t DynamicSharedBytes,
                           uint64_t StackLimit)
    : Pool(takePool()), StackBytes(fiberStackBytes(Code, StackLimit)),
      Stacks(&Pool->StacksBySize[StackBytes]) {
  Variables.push_back({"dynamic shared memory", 0,
                       (DynamicSharedBytes + DynamicSharedAlignment - 1) &
                           -DynamicSharedAlignment});
  Variables.insert(Variables.end(), Code.Shared, Code.Shared + Code.NumShared);
  uint64_t Total = 0;
  for (const SharedVariable &Variable : Variables)
    Total += Variable.Bytes;
  if (Total > maxSharedBytes(Code.Maker))
    fault(Code, "needs " + std::to_string(Total) +
                    " bytes of shared memory; a team has " +
                    std::to_string(maxSharedBytes(Code.Maker)));
}

LaunchMemory::~LaunchMemory() {
  const std::lock_guard Lock(IdlePoolsMutex);
  Pool->NextIdle = std::exchange(IdlePools, Pool);
}

void LaunchMemory::mapStacks() {
  constexpr size_t Count = 64;
  // An odd stride keeps the stacks' tops in different cache and TLB sets.
  const size_t Stride = StackBytes + 4096 + 192;
  static std::atomic<size_t> Taken;
  const size_t Offset = Taken.fetch_add(Count * Stride);
  char *Start = allStacks() + Offset;
  if (Offset + Count * Stride > AllStacksBytes ||
      mprotect(Start, Count * Stride, PROT_READ | PROT_WRITE) != 0)
    fail("cannot map stacks of " + std::to_string(StackBytes) + " bytes");
  for (size_t I = Count; I-- > 0;)
    Stacks->push_back(Start + I * Stride);
}

static uint64_t offsetOf(const SharedVariable &Variable) {
  return sharedOffset(Variable.Slot, Variable.Bytes);
}

static char poisonAt(const char *Address) {
  return static_cast<char>(Poison >>
                           8 * (reinterpret_cast<uintptr_t>(Address) % 8));
}

char *LaunchMemory::freshShared(uint32_t Seat) {
  SharedArena &Arena = Pool->Arenas[Seat];
  if (!Arena.Base)
    Arena.Base = reserveAddresses(MaxSharedSlots * SharedSlotBytes);
  for (const SharedVariable &Variable : Variables) {
    if (!Arena.Accessible[Variable.Slot] &&
        mprotect(Arena.Base + Variable.Slot * SharedSlotBytes,
                 SharedSlotBytes / 2, PROT_READ | PROT_WRITE) != 0)
      fail(std::string("cannot map shared memory: ") + std::strerror(errno));
    Arena.Accessible[Variable.Slot] = true;
    auto *End = reinterpret_cast<uint64_t *>(Arena.Base +
                                             sharedOffset(Variable.Slot, 0));
    std::fill(End - (Variable.Bytes + FenceBytes + 7) / 8, End, Poison);
  }
  return Arena.Base;
}

uint64_t LaunchMemory::dynamicSharedOffset() const {
  return offsetOf(Variables.front());
}

bool LaunchMemory::isSharedByAnyTeam(const char *Address) const {
  return std::ranges::any_of(Pool->Arenas, [&](const SharedArena &Arena) {
    return Arena.Base &&
           Range{Arena.Base, MaxSharedSlots * SharedSlotBytes}.holds(Address,
                                                                     1);
  });
}

const SharedVariable *LaunchMemory::findUnderrun(const char *Base) const {
  for (const SharedVariable &Variable : Variables) {
    const char *Start = Base + offsetOf(Variable);
    if (std::any_of(Start - FenceBytes, Start,
                    [](const char &Byte) { return Byte != poisonAt(&Byte); }))
      return &Variable;
  }
  return nullptr;
}

const SharedVariable *LaunchMemory::variableNear(uint64_t Offset) const {
  const auto Found = std::ranges::find(Variables, Offset / SharedSlotBytes,
                                       &SharedVariable::Slot);
  return Found == Variables.end() ? nullptr : &*Found;
}

} // namespace xteam::sim
