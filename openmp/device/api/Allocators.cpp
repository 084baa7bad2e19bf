// OpenMP's allocators, and those of C and C++. All draw on the device heap.

#include "support/Device.h"
#include "support/Heap.h"

using namespace xteam::device;

namespace {

/// Stands just before the memory that the program gets.
struct Header {
  uint32_t Bytes;
  /// From the start of the heap's block to the program's memory.
  uint32_t Offset;
  uint32_t BlockBytes;
};

Header &headerOf(void *Memory) { return static_cast<Header *>(Memory)[-1]; }

/// An omp_allocator_handle_t. The predefined ones are small numbers; one that
/// the program made is its alignment, shifted clear of those.
using Allocator = void *;
constexpr int AlignmentShift = 8;

size_t alignmentOf(Allocator Handle) {
  return reinterpret_cast<uintptr_t>(Handle) >> AlignmentShift;
}

template <void *Allocate(size_t)>
void *allocateAligned(size_t Alignment, size_t Bytes, Allocator From) {
  const size_t Padding = max(max(Alignment, alignmentOf(From)), HeapAlignment);
  const size_t BlockBytes = __builtin_elementwise_add_sat(Bytes, Padding);
  char *Block = static_cast<char *>(Allocate(BlockBytes));
  if (!Block)
    return nullptr;
  char *Memory = __builtin_align_up(Block + sizeof(Header), Padding);
  headerOf(Memory) = {uint32_t(Bytes), uint32_t(Memory - Block),
                      uint32_t(BlockBytes)};
  return Memory;
}

/// An omp_alloctrait_t.
struct Trait {
  uint32_t Key;
  uintptr_t Value;
};

enum TraitKey {
  SyncHint = 1,
  AlignmentKey,
  Access,
  Fallback = 5,
  Partition = 8
};
constexpr uintptr_t DefaultValue = -1, DefaultMemoryFallback = 11,
                    NullFallback = 12;

} // namespace

extern "C" {

/// Returns the null allocator for traits that the heap cannot honour.
Allocator omp_init_allocator(void * /*Space*/, int Count, const Trait *Traits) {
  uintptr_t Bytes = HeapAlignment;
  for (int I = 0; I < Count; ++I) {
    const auto [Key, Value] = Traits[I];
    if (Value == DefaultValue || Key == SyncHint || Key == Access ||
        Key == Partition ||
        (Key == Fallback &&
         (Value == DefaultMemoryFallback || Value == NullFallback)))
      continue;
    if (Key != AlignmentKey)
      return nullptr;
    Bytes = Value;
  }
  return reinterpret_cast<Allocator>(Bytes << AlignmentShift);
}
void omp_destroy_allocator(Allocator) {}

void *omp_aligned_alloc(size_t Alignment, size_t Bytes, Allocator From) {
  return Bytes ? allocateAligned<allocate>(Alignment, Bytes, From) : nullptr;
}

void omp_free(void *Memory, Allocator) {
  if (Memory)
    release(static_cast<char *>(Memory) - headerOf(Memory).Offset,
            headerOf(Memory).BlockBytes);
}

void *omp_alloc(size_t Bytes, Allocator From) {
  return omp_aligned_alloc(1, Bytes, From);
}

void *omp_aligned_calloc(size_t Alignment, size_t Count, size_t Size,
                         Allocator From) {
  size_t Bytes;
  if (__builtin_mul_overflow(Count, Size, &Bytes))
    return nullptr;
  void *Memory = omp_aligned_alloc(Alignment, Bytes, From);
  return Memory ? __builtin_memset(Memory, 0, Bytes) : nullptr;
}

void *omp_calloc(size_t Count, size_t Size, Allocator From) {
  return omp_aligned_calloc(1, Count, Size, From);
}

void *omp_realloc(void *Old, size_t Bytes, Allocator To, Allocator From) {
  void *New = omp_alloc(Bytes, To);
  if (New && Old)
    __builtin_memcpy(New, Old, min<size_t>(Bytes, headerOf(Old).Bytes));
  if (New || !Bytes)
    omp_free(Old, From);
  return New;
}

// The `allocate` directive, and the `allocate` and `uses_allocators` clauses.

Allocator __kmpc_init_allocator(int32_t, void *Space, int32_t Count,
                                const Trait *Traits) {
  return omp_init_allocator(Space, Count, Traits);
}
void __kmpc_destroy_allocator(int32_t, Allocator) {}

void *__kmpc_aligned_alloc(int32_t, size_t Alignment, size_t Bytes,
                           Allocator From) {
  return allocateAligned<allocateOrFail>(Alignment, Bytes, From);
}
void *__kmpc_alloc(int32_t Thread, size_t Bytes, Allocator From) {
  return __kmpc_aligned_alloc(Thread, 1, Bytes, From);
}
void __kmpc_free(int32_t, void *Memory, Allocator From) {
  omp_free(Memory, From);
}

#ifdef __AMDGPU__
// NVIDIA's driver has its own.
void *malloc(size_t Bytes) { return omp_alloc(Bytes, nullptr); }
void free(void *Memory) { omp_free(Memory, nullptr); }
#else
void *malloc(size_t Bytes);
void free(void *Memory);
#endif

} // extern "C"

// Clang's headers define these for the device, unless they are turned off.

[[gnu::weak]] void *operator new(size_t Bytes) {
  void *Memory = malloc(Bytes ? Bytes : 1);
  if (!Memory)
    fail("the device has no memory left for 'new'");
  return Memory;
}
[[gnu::weak]] void *operator new[](size_t Bytes) { return operator new(Bytes); }
[[gnu::weak]] void operator delete(void *Memory) noexcept { free(Memory); }
[[gnu::weak]] void operator delete[](void *Memory) noexcept { free(Memory); }
[[gnu::weak]] void operator delete(void *Memory, size_t) noexcept {
  free(Memory);
}
[[gnu::weak]] void operator delete[](void *Memory, size_t) noexcept {
  free(Memory);
}
