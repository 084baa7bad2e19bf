#include "Toolchain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace xteam::driver {

static std::string environmentOr(StringRef Name, StringRef Otherwise) {
  std::string Value = sys::Process::GetEnv(Name).value_or("");
  return Value.empty() ? Otherwise.str() : Value;
}

std::string installPrefix(const char *Argv0) {
  const std::string Self = sys::fs::getMainExecutable(
      Argv0, reinterpret_cast<void *>(&installPrefix));
  return sys::path::parent_path(sys::path::parent_path(Self)).str();
}

Expected<std::string> findCompiler(StringRef Name) {
  const std::string Root = environmentOr("XTEAM_LLVM", XTEAM_LLVM_ROOT);
  if (!sys::fs::is_directory(Root + "/lib/clang/22"))
    return createStringError(
        "'" + Twine(Root) +
        "' is not LLVM 22: install clang-22, clang-tools-22, lld-22, "
        "libomp-22-dev and liboffload-22-dev, or point XTEAM_LLVM at an "
        "LLVM 22");
  std::string Path = (Root + "/bin/" + Name).str();
  if (!sys::fs::can_execute(Path))
    return createStringError("'" + Twine(Path) + "' is missing: install " +
                             Name.rtrim('+') + "-22");
  return Path;
}

void exposeRocmLibraries(std::optional<StringRef> Root) {
  std::vector<std::string> Roots = {Root ? Root->str()
                                         : environmentOr("ROCM_PATH", "")};
  if (Roots.front().empty())
    Roots = {"/opt/rocm", environmentOr("CONDA_PREFIX", "/usr"),
             "/usr/lib/x86_64-linux-gnu"};
  for (const std::string &Candidate : Roots)
    for (const char *Layout : {"/amdgcn/bitcode", "/lib/amdgcn/bitcode"})
      if (sys::fs::exists(Candidate + Layout + "/ocml.bc"))
        setenv("HIP_DEVICE_LIB_PATH", (Candidate + Layout).c_str(),
               /*overwrite=*/0);
}

/// What a command that succeeds prints to its standard error.
static std::unique_ptr<MemoryBuffer> errorOutput(ArrayRef<StringRef> Command) {
  SmallString<128> File;
  if (sys::fs::createTemporaryFile("xteam", "txt", File))
    return nullptr;
  const FileRemover Remover(File);
  if (sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                          {"", "", File.str()}) != 0)
    return nullptr;
  auto Output = MemoryBuffer::getFile(File);
  return Output ? std::move(*Output) : nullptr;
}

std::optional<std::string> findMathsLibrary(const Vendor &Maker,
                                            ArrayRef<std::string> Options) {
  const std::optional<std::string> Clang =
      expectedToOptional(findCompiler("clang"));
  if (!Clang)
    return std::nullopt;
  const std::string ArchOption = ("--offload-arch=" + Maker.Arch).str();
  SmallVector<StringRef> Command = {*Clang,     "-###",     "-fopenmp",
                                    ArchOption, "-c",       "-foffload-lto",
                                    "-xc",      "/dev/null"};
  append_range(Command, Options);
  const std::unique_ptr<MemoryBuffer> Jobs = errorOutput(Command);
  if (!Jobs)
    return std::nullopt;

  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Jobs->getBuffer(), Saver, Words);
  for (StringRef Word : Words)
    if (Word.ends_with("/ocml.bc") || Word.ends_with("/libdevice.10.bc"))
      return Word.str();
  return std::nullopt;
}

static Expected<int> runAsGiven(ArrayRef<StringRef> Command) {
  std::string Problem;
  const int Status = sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                                         {}, 0, 0, &Problem);
  if (Status < 0)
    return createStringError(Command.front() + ": " + Problem);
  return Status;
}

Expected<int> run(ArrayRef<std::string> Command) {
  const auto Words = to_vector_of<StringRef>(Command);
  if (sys::commandLineFitsWithinSystemLimits(Words.front(), Words))
    return runAsGiven(Words);

  int Descriptor = 0;
  SmallString<128> File;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("xteam", "rsp", Descriptor, File))
    return createFileError("a temporary response file", Code);
  const FileRemover Remover(File);
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
  for (StringRef Word : drop_begin(Words)) {
    sys::printArg(Stream, Word, /*Quote=*/true);
    Stream << '\n';
  }
  Stream.close();
  return runAsGiven({Words.front(), ("@" + File).str()});
}

int exitStatus(StringRef Program, Expected<int> Status) {
  if (Status)
    return *Status;
  WithColor::error(errs(), Program) << toString(Status.takeError()) << '\n';
  return EXIT_FAILURE;
}

} // namespace xteam::driver
