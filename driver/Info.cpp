// xteam-info: this machine's GPUs, and the toolchain parts that Xteam finds.

#include "Devices.h"
#include "Toolchain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace xteam::driver;

static cl::OptionCategory Options("xteam-info options");
static cl::opt<std::string>
    AmdNodes("amd-nodes", cl::cat(Options), cl::value_desc("folder"),
             cl::desc("Where AMD's kernel driver lists its nodes"),
             cl::init("/sys/class/kfd/kfd/topology/nodes"));

static void printDevices() {
  std::vector<Gpu> Gpus = nvidiaGpus();
  append_range(Gpus, amdGpus(AmdNodes));
  outs() << "Devices:\n";
  for (const Gpu &Device : Gpus)
    outs() << formatv("  {0}: {1}, wave size {2}, {3} compute units\n",
                      Device.Name, Device.Arch, Device.WaveSize,
                      Device.ComputeUnits);
  if (Gpus.empty())
    outs() << "  no GPU; --xteam-sim runs device code on the CPU\n";
}

static void printPart(StringRef Name, Expected<std::string> Place) {
  outs() << formatv("  {0,-16}{1}\n", Name,
                    Place ? *Place
                          : "not found: " + toString(Place.takeError()));
}

static Expected<std::string> mathsLibrary(const Vendor &Maker) {
  if (std::optional<std::string> File = findMathsLibrary(Maker, {}))
    return *File;
  return createStringError(Maker.Advice);
}

static void printToolchain(const std::string &Prefix) {
  auto OwnFile = [&](const char *Name) -> Expected<std::string> {
    std::string File = Prefix + "/lib/" + Name;
    if (sys::fs::exists(File))
      return File;
    return createStringError("build or install Xteam again");
  };
  outs() << "Toolchain:\n";
  printPart("clang", findCompiler("clang"));
  printPart("flang", findCompiler("flang"));
  printPart("CUDA", mathsLibrary(Nvidia));
  exposeRocmLibraries();
  printPart("ROCm libraries", mathsLibrary(Amd));
  printPart("plugin", OwnFile("libXteamPass.so"));
  printPart("NVIDIA runtime",
            OwnFile("xteam/nvptx64-nvidia-cuda/libompdevice.a"));
  printPart("AMD runtime", OwnFile("xteam/amdgcn-amd-amdhsa/libompdevice.a"));
  printPart("host library", OwnFile("libxteam-host.a"));
  printPart("simulator", OwnFile("libxteam-sim.so"));
}

int main(int Argc, char **Argv) {
  auto PrintVersion = [](raw_ostream &Out) {
    Out << "Xteam " XTEAM_VERSION "\n";
  };
  cl::HideUnrelatedOptions(Options);
  cl::SetVersionPrinter(PrintVersion);
  cl::ParseCommandLineOptions(
      Argc, Argv, "Lists the GPUs, and the toolchain parts that Xteam finds\n");
  PrintVersion(outs());
  printDevices();
  printToolchain(installPrefix(Argv[0]));
}
