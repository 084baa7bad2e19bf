// Times the header's wave and team reductions beside cub::WarpReduce and
// cub::BlockReduce, in kernels that differ in nothing else.
//
//   clang++-22 -O3 --offload-arch=sm_90 -Iopenmp/include \
//     -I/usr/local/cuda/include/cccl bench/header/beside-cub.cu \
//     -L/usr/local/cuda/lib64 -lcudart_static

#include "../cuda/Check.h"

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <vector>
#include <xteam/team.hpp>

constexpr unsigned Elements = 1 << 25;
constexpr unsigned WarpSize = 32;

struct Indexed {
  float Value;
  unsigned Index;

  bool operator==(const Indexed &Other) const {
    return Value == Other.Value && Index == Other.Index;
  }
};

struct Least {
  __device__ Indexed operator()(Indexed A, Indexed B) const {
    return B.Value < A.Value ? B : A;
  }
};

/// Small whole numbers, whose sums are exact in any order.
template <class T> T element(unsigned I) { return I * 2654435761U >> 29; }
template <> Indexed element(unsigned I) { return {element<float>(I), I}; }

/// Each gets the operator for which it has its best code.
template <class T> struct Operators {
  using Ours = xteam::plus;
  using Theirs = cuda::std::plus<>;
};
template <> struct Operators<Indexed> {
  using Ours = Least;
  using Theirs = Least;
};

template <class T, unsigned Threads, bool WholeTeam> struct Case {
  static constexpr unsigned Group = WholeTeam ? Threads : WarpSize;

  static __device__ T withXteam(T Value) {
    if constexpr (WholeTeam)
      return xteam::team::reduce(Value, typename Operators<T>::Ours());
    else
      return xteam::wave::reduce(Value, typename Operators<T>::Ours());
  }

  static __device__ T withCub(T Value, bool IsReuse) {
    if constexpr (WholeTeam) {
      using Block = cub::BlockReduce<T, Threads>;
      __shared__ typename Block::TempStorage Storage;
      if (IsReuse)
        __syncthreads();
      return Block(Storage).Reduce(Value, typename Operators<T>::Theirs());
    } else {
      using Warp = cub::WarpReduce<T>;
      __shared__ typename Warp::TempStorage Storage[Threads / WarpSize];
      return Warp(Storage[threadIdx.x / WarpSize])
          .Reduce(Value, typename Operators<T>::Theirs());
    }
  }
};

/// CUB always knows the team's size; the header is timed with and without it.
enum Contender { Cub, XteamTold, XteamUntold, NumContenders };

/// Each thread takes part in `Rounds` reductions.
template <class Case, Contender Who, unsigned Threads, unsigned Rounds, class T>
__global__ __launch_bounds__(Threads) void reduceGroups(const T *In, T *Out) {
  if (Who == XteamTold)
    xteam::team::assume_size(Threads);
#pragma nounroll
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const unsigned I = (blockIdx.x * Rounds + Round) * Threads + threadIdx.x;
    // Repeated reductions read from the cache, so that they set the pace.
    const T Value = In[Rounds > 1 ? I % 4096 : I];
    const T Result =
        Who == Cub ? Case::withCub(Value, Rounds > 1) : Case::withXteam(Value);
    if (threadIdx.x % Case::Group == 0)
      Out[I / Case::Group] = Result;
  }
}

template <class Launch> static float microseconds(Launch Run) {
  static cudaEvent_t Start, Stop;
  if (!Start) {
    check(cudaEventCreate(&Start));
    check(cudaEventCreate(&Stop));
  }
  check(cudaEventRecord(Start));
  Run();
  check(cudaEventRecord(Stop));
  check(cudaEventSynchronize(Stop));
  float Milliseconds = 0;
  check(cudaEventElapsedTime(&Milliseconds, Start, Stop));
  return 1000 * Milliseconds;
}

static float median(std::vector<float> Times) {
  std::sort(Times.begin(), Times.end());
  return Times[Times.size() / 2];
}

template <class T> static std::vector<T> fetch(const T *From, size_t Count) {
  std::vector<T> Values(Count);
  check(cudaMemcpy(Values.data(), From, Count * sizeof(T), cudaMemcpyDefault));
  return Values;
}

template <unsigned Threads, bool WholeTeam, unsigned Rounds, class T>
static void measure(const char *Type, const T *In, T *Out) {
  using Measured = Case<T, Threads, WholeTeam>;
  constexpr unsigned Teams = Elements / Threads / Rounds;
  constexpr unsigned Results = Elements / Measured::Group;
  void (*const Kernels[])(const T *, T *) = {
      reduceGroups<Measured, Cub, Threads, Rounds>,
      reduceGroups<Measured, XteamTold, Threads, Rounds>,
      reduceGroups<Measured, XteamUntold, Threads, Rounds>};
  std::vector<float> Times[NumContenders];
  for (int Run = 0; Run < 41; ++Run)
    for (int Who = 0; Who < NumContenders; ++Who)
      Times[Who].push_back(microseconds(
          [&] { Kernels[Who]<<<Teams, Threads>>>(In, Out + Who * Results); }));
  std::printf("| %s | %s of %u | %u | %.1f |", Type,
              WholeTeam ? "team" : "wave", Measured::Group, Rounds,
              median(Times[Cub]));
  for (const Contender Who : {XteamTold, XteamUntold}) {
    if (fetch(Out, Results) != fetch(Out + Who * Results, Results)) {
      std::fprintf(stderr, "The results differ\n");
      std::exit(1);
    }
    std::printf(" %.2f |", median(Times[Cub]) / median(Times[Who]));
  }
  std::puts("");
}

template <unsigned Threads, bool WholeTeam, class T>
static void measureOnceAndRepeated(const char *Type, const T *In, T *Out) {
  measure<Threads, WholeTeam, 1>(Type, In, Out);
  measure<Threads, WholeTeam, 16>(Type, In, Out);
}

template <class T> static void measureType(const char *Type) {
  std::vector<T> Values(Elements);
  for (unsigned I = 0; I < Elements; ++I)
    Values[I] = element<T>(I);
  T *In = static_cast<T *>(allocate(Elements * sizeof(T)));
  T *Out = static_cast<T *>(
      allocate(NumContenders * Elements / WarpSize * sizeof(T)));
  check(cudaMemcpy(In, Values.data(), Elements * sizeof(T), cudaMemcpyDefault));
  measureOnceAndRepeated<256, false>(Type, In, Out);
  measureOnceAndRepeated<128, true>(Type, In, Out);
  measureOnceAndRepeated<256, true>(Type, In, Out);
  measureOnceAndRepeated<1024, true>(Type, In, Out);
  check(cudaFree(In));
  check(cudaFree(Out));
}

int main() {
  std::printf("%s, %u elements\n\n", deviceProperties().name, Elements);
  std::puts(
      "| Value | Over a | Rounds | CUB, µs | Speed-up, size told | Not told |\n"
      "|---|---|--:|--:|--:|--:|");
  measureType<int>("int sum");
  measureType<float>("float sum");
  measureType<double>("double sum");
  measureType<Indexed>("minimum with index");
}
