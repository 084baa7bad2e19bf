// Three pools of cells, with a bit for each cell that is in use. A block is a
// run of cells within one word of bits, so that one atomic claims it: a lock
// would hang lanes that run in step.

#include "support/Heap.h"
#include "support/Device.h"

using namespace xteam::device;

namespace {

constexpr uint32_t Pools = 3;
constexpr size_t PoolBytes = 32 << 20;
constexpr uint32_t CellsPerWord = 64;
constexpr size_t MaxWords = PoolBytes / HeapAlignment / CellsPerWord;

/// Blocks are aligned to their size rounded up to a power of two, up to this.
constexpr size_t MaxAlignment = 256;

alignas(MaxAlignment) char Cells[Pools][PoolBytes];
uint64_t InUse[Pools][MaxWords];

/// Where blocks of some size live.
struct SizeClass {
  uint32_t Pool = 0;
  size_t CellBytes = HeapAlignment;
  /// Cells in a block: a power of two, or too many for any pool.
  size_t Length = 1;

  explicit SizeClass(size_t Bytes) {
    for (; Bytes > CellBytes * CellsPerWord && Pool + 1 < Pools; ++Pool)
      CellBytes *= CellsPerWord;
    while (Length <= CellsPerWord && Length * CellBytes < Bytes)
      Length *= 2;
  }

  uint32_t words() const { return PoolBytes / CellBytes / CellsPerWord; }
  uint64_t bitsAt(uint32_t Cell) const {
    return ~uint64_t{0} >> (CellsPerWord - Length) << Cell;
  }

  void *claimIn(uint32_t Word) const {
    uint64_t *Bits = &InUse[Pool][Word];
    uint64_t Seen = loadRelaxed<DeviceScope>(Bits);
    for (uint32_t Cell = 0; Cell < CellsPerWord && ~Seen;) {
      if (Seen & bitsAt(Cell))
        Cell += Length;
      else if (replaceRelaxed<DeviceScope>(Bits, Seen, Seen | bitsAt(Cell)))
        return &Cells[Pool][(Word * CellsPerWord + Cell) * CellBytes];
      else
        Seen = loadRelaxed<DeviceScope>(Bits);
    }
    return nullptr;
  }
};

} // namespace

[[gnu::noinline]] void *xteam::device::allocate(size_t Bytes) {
  __kmpc_keep_generic();
  const SizeClass Class(Bytes);
  if (Class.Length > CellsPerWord)
    return nullptr;
  // Threads start far apart, and an odd step takes each through every word.
  constexpr uint32_t Scatter = 0x9E3779B9;
  const uint32_t Hash =
      (teamNumber() * detail::max_team_size + hardwareThread()) * Scatter;
  const uint32_t Words = Class.words();
  for (uint32_t Try = 0; Try < Words; ++Try)
    if (void *Block =
            Class.claimIn(((Hash >> 16) + Try * (Hash | 1)) % Words)) {
      acquireFence<DeviceScope>();
      return Block;
    }
  return nullptr;
}

[[gnu::noinline]] void *xteam::device::allocateOrFail(size_t Bytes) {
  // Teams that are about to finish may make room.
  constexpr uint32_t Sweeps = 64;
  const uint32_t Tries = Sweeps * (MaxWords / SizeClass(Bytes).words());
  for (uint32_t Try = 0; Try < Tries; ++Try) {
    if (void *Block = allocate(Bytes))
      return Block;
    pause();
  }
  fail("no device memory is left for local variables that threads may share: "
       "each may take 4 MiB, and those of like size 32 MiB together; use fewer "
       "teams or mapped memory");
}

[[gnu::noinline]] void xteam::device::release(void *Block, size_t Bytes) {
  __kmpc_keep_generic();
  const SizeClass Class(Bytes);
  const size_t Cell =
      (static_cast<char *>(Block) - Cells[Class.Pool]) / Class.CellBytes;
  releaseFence<DeviceScope>();
  __scoped_atomic_fetch_and(&InUse[Class.Pool][Cell / CellsPerWord],
                            ~Class.bitsAt(Cell % CellsPerWord),
                            __ATOMIC_RELAXED, DeviceScope);
}

// The compiler moves here the local variables that another thread may reach.
// OpenMPOpt takes most of them back, as long as it can see these calls.

extern "C" [[gnu::noinline]] void *__kmpc_alloc_shared(size_t Bytes) {
  return allocateOrFail(Bytes);
}

extern "C" [[gnu::noinline]] void __kmpc_free_shared(void *Block,
                                                     size_t Bytes) {
  release(Block, Bytes);
}

// xteam-repair calls these for the ones that OpenMPOpt must leave here.
extern "C" void *__xteam_allocate(size_t Bytes) {
  return allocateOrFail(Bytes);
}
extern "C" void __xteam_release(void *Block, size_t Bytes) {
  release(Block, Bytes);
}
