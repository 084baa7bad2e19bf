// Measures a launch table and writes it. xteam-tune builds and runs this.

#include "Device.h"
#include "OffloadRuntime.h"
#include "Search.h"
#include "Settings.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <getopt.h>
#include <unistd.h>

extern "C" void omp_set_default_device(int Device);

using namespace xteam;
using host::fail;
using host::LaunchTable;

namespace {

struct Options {
  std::string Output = "xteam-table.txt";
  int64_t Device = abi::DefaultDevice;
  long LongestLoop = 1L << 28;
};

} // namespace

static uint64_t numberArgument(const char *Option, uint64_t Least,
                               uint64_t Most) {
  std::optional<uint64_t> Value = host::parseNumber(optarg);
  if (!Value || *Value < Least || *Value > Most)
    fail(std::string(Option) + " is '" + optarg + "'; it must be from " +
         std::to_string(Least) + " to " + std::to_string(Most));
  return *Value;
}

static Options parseOptions(int Count, char **Words) {
  const option Known[] = {{"output", required_argument, nullptr, 'o'},
                          {"device", required_argument, nullptr, 'd'},
                          {"longest", required_argument, nullptr, 'l'},
                          {}};
  Options Chosen;
  for (int Key; (Key = getopt_long(Count, Words, "o:", Known, nullptr)) != -1;)
    if (Key == 'o')
      Chosen.Output = optarg;
    else if (Key == 'd')
      Chosen.Device = numberArgument("--device", 0, INT32_MAX);
    else if (Key == 'l')
      Chosen.LongestLoop = 1L << numberArgument("--longest", 6, 30);
    else
      fail("the options are -o FILE, --device N and --longest N");
  if (optind != Count)
    fail("unexpected argument '" + std::string(Words[optind]) + "'");
  return Chosen;
}

static std::string measureTable(const host::Device &Target, long LongestLoop) {
  // Enough for the longest loop over doubles; wider loops stop sooner.
  size_t Bytes = std::max<size_t>(LongestLoop * sizeof(double), 1 << 16);
  void *Memory = omp_target_alloc(Bytes, Target.Number);
  if (!Memory)
    fail("cannot allocate " + std::to_string(Bytes) +
         " bytes on the device; lower --longest");
  tune::fillMemory(Memory, Bytes);

  std::string Text = LaunchTable::formatHeader(Target.Name) + "\n";
  std::vector<tune::SampleLoop> Loops = tune::sampleLoops();
  for (size_t I = 0; I < Loops.size(); ++I) {
    const tune::SampleLoop &Loop = Loops[I];
    std::fprintf(stderr, "[%2zu/%zu] %s ", I + 1, Loops.size(), Loop.Name);
    std::optional<abi::KernelPlan> Plan = tune::planOf(Loop, Memory);
    if (!Plan) {
      std::fputs("is skipped: its kernel was not fused\n", stderr);
      continue;
    }
    Text += "\n" + LaunchTable::formatLoop(*Plan) + "  # " + Loop.Name + "\n";
    for (long Trip = 64;
         Trip <= LongestLoop && Trip * Loop.BytesPerIteration <= Bytes;
         Trip *= 2) {
      tune::Ranking Best =
          tune::search(Loop, *Plan, Memory, Trip, Target.Limits.ComputeUnits);
      std::array<char, 32> Time = {};
      std::snprintf(Time.data(), Time.size(), "  # %.1f us\n",
                    Best.Microseconds);
      Text += LaunchTable::formatRow(Trip, Best.Shapes) + Time.data();
      std::fputc('.', stderr);
    }
    std::fputc('\n', stderr);
  }
  omp_target_free(Memory, Target.Number);
  return Text;
}

/// Writes a file beside Path, to be renamed over it.
static std::string writeDraft(const std::string &Path,
                              const std::string &Text) {
  std::string Draft = Path + "." + std::to_string(getpid()) + ".tmp";
  std::ofstream File(Draft);
  File << Text;
  File.close();
  if (!File) {
    std::string Cause = std::strerror(errno);
    std::remove(Draft.c_str());
    fail("cannot write " + Path + ": " + Cause);
  }
  return Draft;
}

int main(int Count, char **Words) {
  Options Chosen = parseOptions(Count, Words);
  const std::string &Path = Chosen.Output;
  host::Device *Target = host::Device::find(Chosen.Device);
  if (!Target)
    fail("no such device: this build has " +
         std::to_string(host::countDevices()) + " to run on");
  omp_set_default_device(Target->Number);

  // Find out now, not after the measurements, whether the table can be saved.
  std::error_code Missing;
  if (auto Status = std::filesystem::status(Path, Missing);
      Path.empty() || (exists(Status) && !is_regular_file(Status)))
    fail("cannot write " + Path + ": not a regular file");
  std::remove(writeDraft(Path, "").c_str());

  std::fprintf(stderr, "Tuning %s\n", Target->Name.c_str());
  std::string Text = measureTable(*Target, Chosen.LongestLoop);
  if (!std::holds_alternative<LaunchTable>(LaunchTable::parse(Text)))
    fail("no loop could be timed");
  if (std::rename(writeDraft(Path, Text).c_str(), Path.c_str()) != 0)
    fail("cannot write " + Path + ": " + std::strerror(errno));
  std::fprintf(stderr, "Wrote %s. Name it in XTEAM_TABLE to use it.\n",
               Path.c_str());
}
