// flang has no -foffload-lto, and turns NVPTX code into a cubin at once. Its
// driver finds this program under the names `flang` and `ptxas` instead, and so
// embeds bitcode for every GPU, as clang does.

#include "Toolchain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace xteam::driver;

/// The position of the value that follows Option, or zero.
static size_t valueIndex(ArrayRef<std::string> Command, StringRef Option) {
  const size_t Index = find(Command, Option) - Command.begin() + 1;
  return Index < Command.size() ? Index : 0;
}

/// The plugin links these itself, for the calls that it adds.
static void addMathsLibrary(std::vector<std::string> &Command, StringRef File) {
  const std::string Option = ("-xteam-maths-library=" + File).str();
  append_values(Command, "-mllvm", Option);
}

static void adaptToNvidia(std::vector<std::string> &Command) {
  llvm::replace(Command, std::string("-S"), std::string("-emit-llvm-bc"));
  // The driver's choice without CUDA is too old for any current GPU.
  llvm::replace(Command, std::string("+ptx42"), std::string("+ptx90"));
  // flang cannot pass complex numbers to an NVPTX library function.
  append_values(Command, "-mllvm", "--force-mlir-complex");
  if (!is_contained(Command, "-nogpulib"))
    if (std::optional<std::string> File = findMathsLibrary(Nvidia, {}))
      addMathsLibrary(Command, *File);
}

static Expected<int> runFrontEnd(std::vector<std::string> Command) {
  if (Error Problem = findCompiler("flang").moveInto(Command.front()))
    return Problem;
  const std::string Triple = Command[valueIndex(Command, "-triple")];
  const bool IsAmd = Triple.starts_with("amdgcn");
  const bool IsNvidia = Triple.starts_with("nvptx");

  if (std::erase(Command, "-mwavefrontsize64") && IsAmd)
    append_values(Command, "-target-feature", "+wavefrontsize64");
  if (IsAmd || IsNvidia) {
    Command.emplace_back("-flto=full");
    // At -O0, array operations call a runtime that no GPU has.
    std::erase(Command, "-O0");
    Command.insert(Command.begin() + 2, "-O1");
    // Otherwise complex division calls a library that no GPU has.
    if (!is_contained(Command, "-complex-range=basic"))
      Command.emplace_back("-complex-range=improved");
  }
  if (const size_t Host = valueIndex(Command, "-fopenmp-host-ir-file-path"))
    append_values(Command, "-mllvm", "-xteam-host-ir=" + Command[Host]);
  if (IsNvidia)
    adaptToNvidia(Command);
  for (size_t Index = 1, End = Command.size(); Index < End; ++Index)
    if (Command[Index - 1] == "-mlink-builtin-bitcode")
      addMathsLibrary(Command, Command[Index]);
  return run(Command);
}

/// The input is bitcode already, and follows the output.
static Expected<int> skipAssembler(ArrayRef<std::string> Command) {
  const size_t Output = valueIndex(Command, "--output-file");
  if (!Output || Output + 1 == Command.size())
    return createStringError("expected --output-file <output> <input>");
  if (std::error_code Code =
          sys::fs::copy_file(Command[Output + 1], Command[Output]))
    return createFileError(Command[Output], Code);
  return 0;
}

int main(int Argc, char **Argv) {
  const std::vector<std::string> Command(Argv, Argv + Argc);
  return exitStatus("xteam-flang", sys::path::filename(Argv[0]) == "ptxas"
                                       ? skipAssembler(Command)
                                       : runFrontEnd(Command));
}
