#include "DeviceMemory.h"
#include "Machine.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace xteam::sim {

static std::mutex BlocksMutex;
/// Never freed, since libomptarget still frees memory after destructors.
static auto &PinnedBytes = *new std::map<const char *, uint64_t>;

static std::span<Block> cellsFrom(uint64_t First, uint64_t Bytes) {
  return {Cells + First, Bytes / CellBytes + 2};
}

/// Goes round the address space, so that a freed block is long remembered.
static std::span<Block> findFreeCells(uint64_t Bytes) {
  static uint64_t Next;
  for (unsigned Round = 0; Round < 2; ++Round, Next = 0)
    while (Next + Bytes / CellBytes + 2 <= NumCells) {
      const std::span<Block> Wanted = cellsFrom(Next, Bytes);
      const auto Taken = std::ranges::find_if(Wanted, &Block::Storage);
      Next += Taken - Wanted.begin();
      if (Taken == Wanted.end())
        return Wanted;
      ++Next;
    }
  return {};
}

/// Data that was never copied in then shows. Large blocks are often not used to
/// their end, and filling them would cost memory.
static void poisonStart(char *Storage, uint64_t Bytes) {
  constexpr uint64_t MostBytes = 64 << 10;
  std::fill_n(reinterpret_cast<uint16_t *>(Storage),
              std::min(Bytes, MostBytes) / 2, static_cast<uint16_t>(Poison));
}

void *allocateOnDevice(uint64_t Bytes, int64_t Device) {
  auto *Storage = static_cast<char *>(std::malloc(Bytes));
  if (!Storage || MemoryIsUnified)
    return Storage;
  catchSignals();
  poisonStart(Storage, Bytes);
  const std::lock_guard Lock(BlocksMutex);
  const std::span<Block> Own = findFreeCells(Bytes);
  if (Own.empty()) {
    std::free(Storage);
    return nullptr;
  }
  char *Begin =
      DeviceAddresses + (Own.data() - Cells) * CellBytes + CellBytes / 2;
  std::ranges::fill(Own, Block{{Begin, Bytes}, Storage, Device});
  return Begin;
}

void *allocatePinned(uint64_t Bytes) {
  auto *Begin = static_cast<char *>(std::malloc(Bytes));
  if (Begin)
    pin({Begin, Bytes});
  return Begin;
}

void freeAnywhere(void *Address) {
  const Block *Near = blockNear(Address);
  if (!Near) {
    unpin(Address);
    return std::free(Address);
  }
  const std::lock_guard Lock(BlocksMutex);
  if (Near->Begin != Address || !Near->Storage)
    fail("device memory at " + toHex(Address) +
         " is freed, but no allocation starts there, or it was freed before");
  std::free(Near->Storage);
  for (Block &Cell : cellsFrom(Near - Cells, Near->Bytes))
    Cell.Storage = nullptr;
}

void pin(Range Memory) {
  const std::lock_guard Lock(BlocksMutex);
  PinnedBytes[Memory.Begin] = Memory.Bytes;
}

void unpin(const void *Begin) {
  const std::lock_guard Lock(BlocksMutex);
  PinnedBytes.erase(static_cast<const char *>(Begin));
}

Range pinnedRangeAt(const char *Address) {
  const std::lock_guard Lock(BlocksMutex);
  const auto After = PinnedBytes.upper_bound(Address);
  if (After == PinnedBytes.begin())
    return {};
  const Range Before = {std::prev(After)->first, std::prev(After)->second};
  return Before.holds(Address, 1) ? Before : Range{};
}

std::string describeMiss(const Block &Near, const char *Address,
                         uint64_t Bytes) {
  if (!Near.Begin)
    return "invalid memory access at " + toHex(Address);
  return std::string(Near.Storage ? "device memory overrun: "
                                  : "use of freed device memory: ") +
         std::to_string(Bytes) + " bytes at offset " +
         std::to_string(Address - Near.Begin) + " of an allocation of " +
         std::to_string(Near.Bytes);
}

} // namespace xteam::sim
