// Times and checks the workloads, and prints one tab-separated line for each
// figure: group, workload, elements, contender, microseconds.

#include "../cuda/Twins.h"
#include "../workloads/Workload.h"
#include "Inputs.h"
#include "Result.h"
#include "Timing.h"

#include <cstdio>
#include <cstdlib>
#include <fnmatch.h>
#include <getopt.h>
#include <omp.h>
#include <sstream>

namespace {

#ifdef WITH_CUDA
constexpr bool WithCuda = true;
#else
constexpr bool WithCuda = false;
#endif

constexpr const char *Usage =
    "usage: measure [--sizes 10,20,24,28] [--sweep-to 30] [--milliseconds 40]\n"
    "               [--name xteam] [--alone] [WORKLOAD...]\n"
    "Sizes are powers of two. A workload is a name, a group or 'sweep', and "
    "may\n"
    "have wildcards: 'kind-*' is all the kinds. --alone leaves out the CUDA\n"
    "versions and the floor.\n";

struct Options {
  std::vector<long> Sizes = {1L << 10, 1L << 20, 1L << 24, 1L << 28};
  long SweepEnd = 1L << 30;
  std::chrono::milliseconds Budget{40};
  std::string Name = "xteam";
  bool Alone = !WithCuda;
  std::vector<std::string> Patterns;

  bool selects(const std::string &Word) const {
    return Patterns.empty() ||
           std::any_of(Patterns.begin(), Patterns.end(), [&](auto &Pattern) {
             return fnmatch(Pattern.c_str(), Word.c_str(), 0) == 0;
           });
  }
};

long parseNumber(const std::string &Text, long Least, long Most) {
  char *End = nullptr;
  long Value = std::strtol(Text.c_str(), &End, 10);
  if (Text.empty() || *End != '\0' || Value < Least || Value > Most) {
    std::fprintf(stderr, "error: '%s' is not a number from %ld to %ld\n",
                 Text.c_str(), Least, Most);
    std::exit(2);
  }
  return Value;
}

Options parseOptions(int Count, char **Words) {
  const option Known[] = {{"sizes", required_argument, nullptr, 's'},
                          {"sweep-to", required_argument, nullptr, 'w'},
                          {"milliseconds", required_argument, nullptr, 'm'},
                          {"name", required_argument, nullptr, 'n'},
                          {"alone", no_argument, nullptr, 'a'},
                          {}};
  Options Chosen;
  for (int Key; (Key = getopt_long(Count, Words, "", Known, nullptr)) != -1;) {
    if (Key == 's') {
      Chosen.Sizes.clear();
      std::istringstream List(std::string(optarg) + ",");
      for (std::string Item; std::getline(List, Item, ',');)
        Chosen.Sizes.push_back(1L << parseNumber(Item, 9, 30));
      std::sort(Chosen.Sizes.begin(), Chosen.Sizes.end());
    } else if (Key == 'w') {
      Chosen.SweepEnd = 1L << parseNumber(optarg, 0, 30);
    } else if (Key == 'm') {
      Chosen.Budget = std::chrono::milliseconds(parseNumber(optarg, 0, 60000));
    } else if (Key == 'n') {
      Chosen.Name = optarg;
    } else if (Key == 'a') {
      Chosen.Alone = true;
    } else {
      std::fputs(Usage, stderr);
      std::exit(2);
    }
  }
  Chosen.Patterns.assign(Words + optind, Words + Count);
  return Chosen;
}

class Bench {
public:
  explicit Bench(const Options &Chosen)
      : Chosen(Chosen),
        HostElements(WithCuda ? 1L << 20
                              : std::max(Chosen.Sizes.back(), sweepEnd())),
        Arrays(Chosen.Sizes.back(), sweepEnd(), HostElements) {
    if constexpr (WithCuda)
      if (!Chosen.Alone) {
        std::vector<double> Times =
            medianMicroseconds({runEmptyKernel, runReadKernel}, Chosen.Budget);
        BytesPerMicrosecond = ReadKernelBytes / (Times[1] - Times[0]);
        std::printf("# %s: an empty launch takes %.1f us; reading runs at "
                    "%.2f TB/s\n",
                    cudaDeviceName(), Times[0], BytesPerMicrosecond / 1e6);
      }
  }

  long sweepEnd() const {
    return Chosen.selects("sweep") ? Chosen.SweepEnd : 0;
  }

  /// Goes through the sizes until a call gets too slow to wait for.
  void run(const char *Group, const Workload &Loop,
           const std::vector<long> &Sizes) {
    constexpr double TooSlow = 25000;
    for (long N : Sizes)
      if (measure(Group, Loop, N) > TooSlow && WithCuda)
        break;
    ++NumRun;
  }

  int NumRun = 0;
  int NumWrong = 0;

private:
  Digest runOnce(const Workload &Loop, long N,
                 const std::function<void()> &Call) const;
  Digest runReference(const Workload &Loop, long N, Result &Expected) const;
  double measure(const char *Group, const Workload &Loop, long N);

  const Options &Chosen;
  /// Up to this size the host checks results; past it, the CUDA version.
  long HostElements;
  Inputs Arrays;
  double BytesPerMicrosecond = 0;
};

Digest Bench::runOnce(const Workload &Loop, long N,
                      const std::function<void()> &Call) const {
  if (Loop.ChecksStores)
    return Arrays.digestStores(N, Call);
  Call();
  return {};
}

Digest Bench::runReference(const Workload &Loop, long N,
                           Result &Expected) const {
  if (N <= HostElements && !Loop.DeviceOnly) {
    RunOnHost Scope;
    return runOnce(Loop, N,
                   [&] { Loop.Run(&Arrays.Mapped, N, Expected.data()); });
  }
  return runOnce(Loop, N, [&] {
    if constexpr (WithCuda)
      runCopied(*findTwin(Loop.Twin.c_str()), Arrays.OnDevice, N,
                Expected.data(), Expected.size());
  });
}

double Bench::measure(const char *Group, const Workload &Loop, long N) {
  Result Expected(Loop.Fields), Ours(Loop.Fields), Copied(Loop.Fields);
  Digest ExpectedStores = runReference(Loop, N, Expected);
  std::vector<std::function<void()>> Calls = {
      [&] { Loop.Run(&Arrays.Mapped, N, Ours.data()); }};
  const void *Pinned = nullptr;
  if constexpr (WithCuda)
    if (!Chosen.Alone) {
      const Twin *Version = findTwin(Loop.Twin.c_str());
      Calls.emplace_back([&, Version] {
        runCopied(*Version, Arrays.OnDevice, N, Copied.data(), Copied.size());
      });
      Calls.emplace_back([&, Version] {
        Pinned = runPinned(*Version, Arrays.OnDevice, N, Copied.size());
      });
      Calls.emplace_back(runEmptyKernel);
    }
  std::vector<double> Times = medianMicroseconds(Calls, Chosen.Budget);

  auto IsRight = [&](size_t Call, const void *Output) {
    return Expected.matches(Output, N) &&
           (!Loop.ChecksStores ||
            ExpectedStores.matches(Arrays.digestStores(N, Calls[Call])));
  };
  auto Print = [&](const char *Contender, double Time, bool Right) {
    if (Right) {
      std::printf("%s\t%s\t%ld\t%s\t%.2f\n", Group, Loop.Name.c_str(), N,
                  Contender, Time);
      return;
    }
    ++NumWrong;
    std::fprintf(stderr, "error: wrong result from %s for %s at %ld elements\n",
                 Contender, Loop.Name.c_str(), N);
  };
  Print(Chosen.Name.c_str(), Times[0], IsRight(0, Ours.data()));
  if (!Chosen.Alone) {
    Print("cub", Times[1], IsRight(1, Copied.data()));
    Print("cub-pinned", Times[2], IsRight(2, Pinned));
    Print("floor", Times[3] + (N * Loop.BytesPerElement / BytesPerMicrosecond),
          true);
  }
  std::fflush(stdout);
  return Times[0];
}

/// Powers of two, and an odd size between each two.
std::vector<long> sweepSizes(long End) {
  std::vector<long> Sizes;
  for (long Power = 1; Power <= End; Power *= 2) {
    Sizes.push_back(Power);
    if (Power > 1 && Power < End)
      Sizes.push_back((Power * 10 / 7) | 1);
  }
  return Sizes;
}

} // namespace

int main(int Count, char **Words) {
  Options Chosen = parseOptions(Count, Words);
  if (omp_get_num_devices() == 0) {
    std::fputs("error: there is no offload device for this build\n", stderr);
    return 1;
  }

  Bench Runner(Chosen);
  for (const auto &[Group, Loops] : {std::pair{"scalar", scalarWorkloads()},
                                     {"spelling", spellingWorkloads()},
                                     {"array", arrayWorkloads()},
                                     {"other", otherWorkloads()},
                                     {"kind-rows", rowWorkloads()},
                                     {"kind-nested", nestedWorkloads()},
                                     {"kind-no-teams", noTeamsWorkloads()},
                                     {"kind-cuda-style", cudaStyleWorkloads()},
                                     {"kind-atomics", atomicWorkloads()},
                                     {"kind-loop-nests", nestWorkloads()},
                                     {"kind-serial-sum", serialSumWorkloads()},
                                     {"kind-large-body", largeBodyWorkloads()}})
    for (const Workload &Loop : Loops)
      if ((Chosen.selects(Loop.Name) || Chosen.selects(Group)) &&
          (WithCuda || !Loop.DeviceOnly))
        Runner.run(Group, Loop, Chosen.Sizes);
  for (const Workload &Loop : scalarWorkloads())
    if (Loop.Name == "sum-f32" && Chosen.selects("sweep"))
      Runner.run("sweep", Loop, sweepSizes(Chosen.SweepEnd));

  if (Runner.NumRun == 0)
    std::fprintf(stderr, "error: no such workload\n%s", Usage);
  return Runner.NumRun != 0 && Runner.NumWrong == 0 ? 0 : 1;
}
