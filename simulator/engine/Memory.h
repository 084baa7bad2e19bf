// Stacks and shared memory. Both are mapped once and then pass from launch to
// launch.

#ifndef XTEAM_SIMULATOR_ENGINE_MEMORY_H
#define XTEAM_SIMULATOR_ENGINE_MEMORY_H

#include "Interface.h"

#include <cstddef>
#include <vector>

namespace xteam::sim {

/// As floating-point numbers of any width, these bytes are a NaN; as integers,
/// they are far from zero.
inline constexpr uint64_t Poison = 0x7FFF7FFF7FFF7FFF;

/// The top of each stack holds the thread's path.
inline constexpr size_t PathBytes = 32 << 10;
/// Left for the engine and the C library when device code is refused more.
inline constexpr size_t StackReserve = 32 << 10;

/// Addresses that fault until they are given another protection.
char *reserveAddresses(size_t Bytes);
/// Takes memory only as it is written.
char *mapZeros(size_t Bytes);

bool isOnAnyStack(const char *Address);

struct MemoryPool;

class LaunchMemory {
public:
  LaunchMemory(const Kernel &Code, uint64_t DynamicSharedBytes,
               uint64_t StackLimit);
  LaunchMemory(const LaunchMemory &) = delete;
  ~LaunchMemory();

  size_t stackBytes() const { return StackBytes; }
  char *takeStack() {
    if (Stacks->empty())
      mapStacks();
    char *Stack = Stacks->back();
    Stacks->pop_back();
    return Stack;
  }
  void returnStack(char *Stack) { Stacks->push_back(Stack); }

  /// Poisons the shared memory of a resident team and returns its base.
  char *freshShared(uint32_t Seat);
  uint64_t dynamicSharedOffset() const;
  bool isSharedByAnyTeam(const char *Address) const;
  /// The variable, if any, before whose start something was written.
  const SharedVariable *findUnderrun(const char *Base) const;
  /// The variable, if any, whose slot holds this offset.
  const SharedVariable *variableNear(uint64_t Offset) const;

private:
  void mapStacks();

  MemoryPool *Pool;
  size_t StackBytes;
  std::vector<char *> *Stacks;
  /// The dynamic one comes first.
  std::vector<SharedVariable> Variables;
};

} // namespace xteam::sim

#endif
