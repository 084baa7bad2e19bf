// A loop to time, and what the harness must know to check and report it.

#ifndef XTEAM_BENCH_WORKLOAD_H
#define XTEAM_BENCH_WORKLOAD_H

#include "Data.h"

#include <string>
#include <vector>

struct Workload {
  std::string Name;
  /// Reads N elements and leaves its result in host memory.
  void (*Run)(const Data *Arrays, long N, void *Result);
  /// The least traffic with device memory that one element causes.
  double BytesPerElement;
  /// A letter for each field of the result: d double, f exact and r rounded
  /// float, l 64-bit and i 32-bit integer.
  std::string Fields;
  /// The CUDA version, if it has another name than the workload.
  std::string Twin = Name;
  /// The loop cannot run on the host, so only its twin can check it.
  bool DeviceOnly = false;
  /// What the loop stores in Z and FloatsOut is checked too.
  bool ChecksStores = false;
};

inline Workload storing(Workload Loop) {
  Loop.ChecksStores = true;
  return Loop;
}

std::vector<Workload> scalarWorkloads();
std::vector<Workload> spellingWorkloads();
std::vector<Workload> arrayWorkloads();
/// Loops from the lists above in other languages, or without a reduction.
std::vector<Workload> otherWorkloads();

/// The kinds: ways in which programs write a reduction other than as a flat
/// loop. Each has its own mean in the report.
std::vector<Workload> rowWorkloads();
std::vector<Workload> nestedWorkloads();
std::vector<Workload> noTeamsWorkloads();
std::vector<Workload> cudaStyleWorkloads();
std::vector<Workload> atomicWorkloads();
std::vector<Workload> nestWorkloads();
std::vector<Workload> serialSumWorkloads();
std::vector<Workload> largeBodyWorkloads();

template <typename T> void store(void *Result, const T &Value) {
  *static_cast<T *>(Result) = Value;
}

#endif
