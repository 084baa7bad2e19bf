#include "Request.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xteam::driver {

namespace {

/// The parts of a command line that decide which kind of offloading it means.
struct Mode {
  bool OpenMP = false;
  bool CudaOrHip = false;
  bool HasGpu = false;
  StringRef UnsupportedLto;
};

} // namespace

/// Takes an option that the compiler must not see. False for all others.
static Expected<bool> takeOwnOption(StringRef Argument, Request &Asked) {
  if (Argument == "--xteam-plain")
    Asked.Plain = true;
  else if (Argument == "--xteam-sim")
    Asked.Simulate = true;
  else if (Argument == "--xteam-sim=any-width")
    Asked.Simulate = Asked.AnyWidth = true;
  else if (Argument == "-mwavefrontsize64")
    Asked.Wave64 = true;
  else if (Argument == "-mno-wavefrontsize64")
    Asked.Wave64 = false;
  else if (Argument.starts_with("--xteam"))
    return createStringError("unknown option '" + Argument +
                             "'; Xteam's options are --xteam-plain, "
                             "--xteam-sim and --xteam-sim=any-width");
  else
    return false;
  return true;
}

static void noteTargets(StringRef Targets, Request &Asked, Mode &Seen) {
  for (StringRef Target : split(Targets, ',')) {
    Asked.ForNvidia |= Target.starts_with("sm_") || Target.starts_with("nvptx");
    Asked.ForAmd |= Target.starts_with("gfx") || Target.starts_with("amdgcn");
    Seen.HasGpu |= Asked.ForNvidia || Asked.ForAmd || Target == "native";
  }
}

static void noteLanguage(StringRef Language, Request &Asked, Mode &Seen) {
  Asked.HasSources = true;
  Seen.CudaOrHip |= is_contained({"cu", "cuda", "hip"}, Language);
}

static void noteFile(StringRef File, Request &Asked, Mode &Seen) {
  static constexpr StringLiteral Extensions[] = {
      "c",   "cc", "cp",  "cpp", "cxx", "c++", "cppm", "i",   "ii",  "h",
      "hpp", "cu", "hip", "f",   "for", "f90", "f95",  "f03", "f08", "s"};
  const std::string Extension = sys::path::extension(File).substr(1).lower();
  if (is_contained(Extensions, Extension))
    noteLanguage(Extension, Asked, Seen);
}

static void noteArgument(StringRef Argument, Request &Asked, Mode &Seen) {
  if (Argument == "--help" || Argument == "-help")
    Asked.Help = true;
  else if (Argument == "--version")
    Asked.Version = true;
  else if (Argument == "-fopenmp" || Argument.starts_with("-fopenmp="))
    Seen.OpenMP = true;
  else if (Argument == "-fno-openmp")
    Seen.OpenMP = false;
  else if (Argument == "--hip-link")
    Seen.CudaOrHip = true;
  else if (Argument == "-fno-offload-lto" || Argument == "-foffload-lto=thin")
    Seen.UnsupportedLto = Argument;
  else if (Argument.consume_front("--offload-arch=") ||
           Argument.consume_front("--offload-targets=") ||
           Argument.consume_front("-fopenmp-targets="))
    noteTargets(Argument, Asked, Seen);
  else if (Argument.consume_front("-x"))
    noteLanguage(Argument, Asked, Seen);
  else if (!Argument.starts_with("-"))
    noteFile(Argument, Asked, Seen);
}

static Error checkConsistent(const Request &Asked, const Mode &Seen) {
  if (Asked.Simulate && Seen.CudaOrHip)
    return createStringError("--xteam-sim runs OpenMP code, not CUDA or HIP");
  if (Asked.Simulate && Seen.OpenMP && !Seen.HasGpu)
    return createStringError(
        "--xteam-sim needs a GPU to simulate: add "
        "--offload-arch=sm_90, gfx90a, gfx1100 or another");
  if (Asked.Offloads && !Seen.UnsupportedLto.empty())
    return createStringError(
        "'" + Seen.UnsupportedLto +
        "' is not supported: Xteam's runtime is linked with full LTO");
  return Error::success();
}

Expected<Request> Request::parse(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Storage;
  SmallVector<const char *> Expanded(Arguments);
  if (Error Problem = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Expanded))
    return Problem;

  Request Asked;
  Mode Seen;
  StringRef Previous;
  for (StringRef Argument : Expanded) {
    bool IsOwn = false;
    if (Previous == "-x") {
      noteLanguage(Argument, Asked, Seen);
    } else if (Previous != "-o") {
      // The value of -Xarch_device, -Xlinker and the like is not for us.
      if (!Previous.starts_with("-X"))
        if (Error Problem = takeOwnOption(Argument, Asked).moveInto(IsOwn))
          return Problem;
      noteArgument(Argument, Asked, Seen);
    }
    if (!IsOwn)
      Asked.Arguments.emplace_back(Argument);
    Previous = Argument;
  }

  // CMake's FindOpenMP leaves -fopenmp out of the link.
  Asked.Offloads =
      Seen.HasGpu && !Seen.CudaOrHip && (Seen.OpenMP || !Asked.HasSources);
  Asked.LinksWithoutGpu = Seen.OpenMP && !Seen.HasGpu && !Asked.HasSources;
  if (Error Problem = checkConsistent(Asked, Seen))
    return Problem;
  return Asked;
}

std::optional<StringRef> Request::lastValue(StringRef Prefix) const {
  for (StringRef Argument : reverse(Arguments))
    if (Argument.consume_front(Prefix))
      return Argument;
  return std::nullopt;
}

} // namespace xteam::driver
