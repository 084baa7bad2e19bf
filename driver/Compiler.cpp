// xteam-clang, xteam-clang++ and xteam-flang: each runs LLVM's compiler with
// the configuration files that the command line calls for.

#include "Request.h"
#include "Toolchain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace xteam::driver;

static constexpr StringLiteral HelpText = R"(
XTEAM OPTIONS:
  With -fopenmp and --offload-arch=<GPU>[,<GPU>...], the program gets Xteam's
  passes, device runtime and launch library. Give both when linking too.

  --xteam-sim             Run the device code on the CPU; needs no CUDA or ROCm
  --xteam-sim=any-width   The same, with the wave size taken from XTEAM_SIM_LANES
  --xteam-plain           Leave kernels and launches as the compiler made them
  -mwavefrontsize64       Use 64 lanes on gfx10 and later; for all files or none
  -Rpass=xteam            Say what was done to each reduction
  -Rpass-missed=xteam     Say why a reduction is on the slow path

XTEAM ENVIRONMENT:
  XTEAM_LLVM              The LLVM 22 to use (default: )" XTEAM_LLVM_ROOT R"()
  ROCM_PATH               Where ROCm's device libraries are
)";

static bool needsEntriesKept(const Request &Asked) {
  const StringRef Linker =
      Asked.lastValue("--ld-path=")
          .value_or(Asked.lastValue("-fuse-ld=").value_or(""));
  return !Linker.ends_with("gold") &&
         any_of(Asked.Arguments, [](StringRef Argument) {
           return Argument.contains("-gc-sections");
         });
}

static std::vector<std::string> configurations(const Request &Asked,
                                               bool IsFortran) {
  const std::string Folder = IsFortran ? "flang/" : "";
  std::vector<std::string> Names = {Folder +
                                    (Asked.Offloads ? "xteam" : "base")};
  if (Asked.Wave64 && (Asked.Offloads || !IsFortran))
    Names.push_back(Folder + "wave64");
  if (!Asked.Offloads)
    return Names;
  if (Asked.Wave64)
    Names.emplace_back("wave64-link");
  if (!Asked.lastValue("-O"))
    Names.emplace_back("default-level");
  if (needsEntriesKept(Asked))
    Names.emplace_back("keep-entries");
  if (Asked.Plain)
    Names.push_back(Folder + "plain");
  if (Asked.Simulate)
    Names.push_back(Folder + "sim");
  if (Asked.AnyWidth)
    Names.push_back(Folder + "any-width");
  return Names;
}

/// The options that tell the compiler where the vendors' libraries are.
static std::vector<std::string> vendorOptions(const Request &Asked) {
  std::vector<std::string> Options;
  for (StringRef Argument : Asked.Arguments)
    if (Argument.starts_with("--cuda-path") || Argument.starts_with("--rocm-"))
      Options.emplace_back(Argument);
  return Options;
}

static void explainFailure(StringRef Program, const Request &Asked) {
  if (Asked.LinksWithoutGpu)
    WithColor::note(errs(), Program)
        << "if the objects hold GPU code, the link needs --offload-arch too\n";
  if (!Asked.Offloads || Asked.Simulate || Asked.lastValue("-nogpulib") ||
      Asked.lastValue("--no-offloadlib"))
    return;
  auto Explain = [&](const Vendor &Maker) {
    if (!findMathsLibrary(Maker, vendorOptions(Asked)))
      WithColor::note(errs(), Program)
          << "to build for " << Maker.Name << " GPUs, " << Maker.Advice
          << "; to run on the CPU instead, add --xteam-sim\n";
  };
  if (Asked.ForNvidia)
    Explain(Nvidia);
  if (Asked.ForAmd && Asked.HasSources)
    Explain(Amd);
}

static Expected<int> compile(StringRef Program, ArrayRef<const char *> Argv) {
  Expected<Request> Asked = Request::parse(Argv.drop_front());
  if (!Asked)
    return Asked.takeError();
  const bool IsFortran = Program.contains("flang");
  Expected<std::string> Compiler =
      findCompiler(IsFortran                ? "flang"
                   : Program.contains("++") ? "clang++"
                                            : "clang");
  if (!Compiler)
    return Compiler.takeError();

  std::vector<std::string> Command = {*Compiler};
  const std::string Prefix = installPrefix(Argv.front());
  for (const std::string &Name : configurations(*Asked, IsFortran))
    Command.push_back(
        ("--config=" + Twine(Prefix) + "/lib/xteam/" + Name + ".cfg").str());
  append_range(Command, Asked->Arguments);
  exposeRocmLibraries(Asked->lastValue("--rocm-path="));

  Expected<int> Status = run(Command);
  if (Status && *Status != 0)
    explainFailure(Program, *Asked);
  // After the compiler's own text, where build tools look for its version.
  if (Asked->Version)
    outs() << "Xteam " XTEAM_VERSION ": fast, repeatable OpenMP reductions on "
              "GPUs; see --help\nXteam prefix: "
           << Prefix << '\n';
  if (Asked->Help)
    outs() << HelpText;
  return Status;
}

int main(int Argc, const char **Argv) {
  const StringRef Program = sys::path::filename(Argv[0]);
  return exitStatus(Program, compile(Program, ArrayRef(Argv, Argc)));
}
