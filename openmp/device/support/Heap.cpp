// Three pools of cells, with a bit for each cell that is in use. A block is a
// run of cells that atomics on those bits claim: a lock would hang lanes that
// run in step.
//
// A GPU runs more teams at once than the pools can serve, so teams wait for
// room. Each might then hold a part of what it needs and wait for the rest. So
// there is a second set of pools, the reserve, which one team at a time may
// use. That team can always finish, and then another takes its place.

#include "support/Heap.h"
#include "support/Device.h"

using namespace xteam::device;

extern "C" double omp_get_wtime();

namespace {

constexpr uint32_t Pools = 3;
constexpr size_t PoolBytes = 32 << 20;
constexpr uint32_t CellsPerWord = 64;
constexpr size_t MaxWords = PoolBytes / HeapAlignment / CellsPerWord;

/// Blocks are aligned to their size rounded up to a power of two, up to this.
constexpr size_t MaxAlignment = 256;

/// The number of the first pool in each set.
enum PoolSet : uint32_t { Common = 0, Reserve = Pools };

alignas(MaxAlignment) char Cells[2 * Pools][PoolBytes];
uint64_t InUse[2 * Pools][MaxWords];

/// Where blocks of some size, up to PoolBytes, live.
struct SizeClass {
  uint32_t Pool;
  uint32_t CellBytes = HeapAlignment;
  /// A block has this many cells in each of `Span` words. Both are powers of
  /// two.
  uint32_t Length = 1;
  uint32_t Span = 1;

  SizeClass(size_t Bytes, PoolSet Set) : Pool(Set) {
    for (; Bytes > size_t{CellBytes} * CellsPerWord && Pool + 1 < Set + Pools;
         ++Pool)
      CellBytes *= CellsPerWord;
    while (size_t{Span} * Length * CellBytes < Bytes)
      (Length < CellsPerWord ? Length : Span) *= 2;
  }

  uint64_t bitsAt(uint32_t Cell) const {
    return ~uint64_t{0} >> (CellsPerWord - Length) << Cell;
  }

  /// Returns the first of the cells that it claims, or CellsPerWord.
  uint32_t claimIn(uint32_t Word) const {
    uint64_t *Bits = &InUse[Pool][Word];
    uint64_t Seen = loadRelaxed<DeviceScope>(Bits);
    for (uint32_t Cell = 0; Cell < CellsPerWord && ~Seen;) {
      if (Seen & bitsAt(Cell))
        Cell += Length;
      else if (replaceRelaxed<DeviceScope>(Bits, Seen, Seen | bitsAt(Cell)))
        return Cell;
      else
        Seen = loadRelaxed<DeviceScope>(Bits);
    }
    return CellsPerWord;
  }

  void clear(uint32_t FirstWord, uint32_t Words, uint32_t Cell) const {
    for (uint32_t Word = FirstWord; Word < FirstWord + Words; ++Word)
      __scoped_atomic_fetch_and(&InUse[Pool][Word], ~bitsAt(Cell),
                                __ATOMIC_RELAXED, DeviceScope);
  }

  void *claimFrom(uint32_t FirstWord) const {
    uint32_t Cell = 0;
    for (uint32_t Claimed = 0; Claimed < Span; ++Claimed) {
      Cell = claimIn(FirstWord + Claimed);
      if (Cell == CellsPerWord) {
        clear(FirstWord, Claimed, 0);
        return nullptr;
      }
    }
    acquireFence<DeviceScope>();
    return &Cells[Pool][size_t{FirstWord * CellsPerWord + Cell} * CellBytes];
  }
};

[[gnu::noinline]] void *allocateIn(PoolSet Set, size_t Bytes) {
  __kmpc_keep_generic();
  if (Bytes > PoolBytes)
    return nullptr;
  const SizeClass Class(Bytes, Set);
  // Threads start far apart, and an odd step takes each through every place.
  constexpr uint32_t Scatter = 0x9E3779B9;
  const uint32_t Hash =
      (teamNumber() * xteam::detail::max_team_size + hardwareThread()) *
      Scatter;
  const uint32_t Places =
      PoolBytes / CellsPerWord / Class.CellBytes / Class.Span;
  for (uint32_t Try = 0; Try < Places; ++Try)
    if (void *Block = Class.claimFrom(((Hash >> 16) + Try * (Hash | 1)) %
                                      Places * Class.Span))
      return Block;
  return nullptr;
}

/// The low half counts the shares in the reserve: one for each block, and one
/// for each thread that looks for a block. The high half is the team that has
/// them.
uint64_t ReserveShares;
/// Shows the teams that wait that the one in the reserve gets on.
uint32_t ReserveReleases;

bool takeShare() {
  for (;;) {
    const uint64_t Seen = loadRelaxed<DeviceScope>(&ReserveShares);
    const uint32_t Shares = Seen;
    if (Shares && Seen >> 32 != teamNumber())
      return false;
    if (replaceRelaxed<DeviceScope>(
            &ReserveShares, Seen, uint64_t{teamNumber()} << 32 | (Shares + 1)))
      return true;
  }
}

void dropShare() {
  __scoped_atomic_fetch_sub(&ReserveShares, 1, __ATOMIC_RELAXED, DeviceScope);
}

/// Returns null if waiting is no use.
[[gnu::noinline, gnu::cold]] void *waitForRoom(size_t Bytes) {
  // The team in the reserve waits only if it needs more than is promised. The
  // others wait for ever only if that team waits for them, as for a lock.
  constexpr double SecondsInReserve = 4, SecondsOutside = 600;
  uint32_t Releases = loadRelaxed<DeviceScope>(&ReserveReleases);
  double Start = omp_get_wtime();
  bool WasInReserve = false;
  for (;; pause()) {
    const bool IsInReserve = takeShare();
    if (IsInReserve) {
      if (void *Block = allocateIn(Reserve, Bytes))
        return Block;
      dropShare();
    }
    if (void *Block = allocateIn(Common, Bytes))
      return Block;

    const uint32_t Latest = loadRelaxed<DeviceScope>(&ReserveReleases);
    if (Latest != Releases || IsInReserve != WasInReserve)
      Start = omp_get_wtime();
    else if (omp_get_wtime() - Start >
             (IsInReserve ? SecondsInReserve : SecondsOutside))
      return nullptr;
    Releases = Latest;
    WasInReserve = IsInReserve;
  }
}

} // namespace

void *xteam::device::allocate(size_t Bytes) {
  return allocateIn(Common, Bytes);
}

[[gnu::noinline]] void *xteam::device::allocateOrFail(size_t Bytes) {
  void *Block = allocate(Bytes);
  if (!Block && Bytes <= PoolBytes)
    Block = waitForRoom(Bytes);
  if (!Block)
    fail("no device memory is left for a team's local variables: those of like "
         "size may take 32 MiB together; use fewer threads or mapped memory");
  return Block;
}

[[gnu::noinline]] void xteam::device::release(void *Block, size_t Bytes) {
  __kmpc_keep_generic();
  const PoolSet Set = Block < Cells[Reserve] ? Common : Reserve;
  const SizeClass Class(Bytes, Set);
  const size_t Cell =
      (static_cast<char *>(Block) - Cells[Class.Pool]) / Class.CellBytes;
  releaseFence<DeviceScope>();
  Class.clear(Cell / CellsPerWord, Class.Span, Cell % CellsPerWord);
  if (Set == Reserve) {
    __scoped_atomic_fetch_add(&ReserveReleases, 1, __ATOMIC_RELAXED,
                              DeviceScope);
    dropShare();
  }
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

// The plugin calls these for the ones that OpenMPOpt must leave here.
extern "C" void *__xteam_allocate(size_t Bytes) {
  return allocateOrFail(Bytes);
}
extern "C" void __xteam_release(void *Block, size_t Bytes) {
  release(Block, Bytes);
}
