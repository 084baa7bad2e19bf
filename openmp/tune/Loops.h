// The loops that xteam-tune times. They are compiled for the device in hand;
// the rest of the tuner is built beforehand.

#ifndef XTEAM_TUNE_LOOPS_H
#define XTEAM_TUNE_LOOPS_H

#include <cstddef>
#include <vector>

namespace xteam::tune {

struct SampleLoop {
  const char *Name;
  /// Launches one kernel on the default device, over memory that is there.
  void (*Run)(void *Memory, long TripCount);
  /// How much of that memory one iteration needs.
  size_t BytesPerIteration;
};

std::vector<SampleLoop> sampleLoops();

/// Fills device memory with values that are ordinary in each element type.
void fillMemory(void *Memory, size_t Bytes);

} // namespace xteam::tune

#endif
