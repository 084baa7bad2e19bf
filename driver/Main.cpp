// xteam-clang and xteam-clang++: clang with Xteam's configuration files.

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

int main(int Argc, char **Argv) {
  std::string Self =
      sys::fs::getMainExecutable(Argv[0], reinterpret_cast<void *>(&main));
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Self));
  std::string Config = ("--config=" + Prefix + "/lib/xteam/").str();
  std::vector<std::string> User(Argv + 1, Argv + Argc);
  std::vector<std::string> Command = {XTEAM_LLVM_BIN "/clang"};
  if (StringRef(Argv[0]).ends_with("++"))
    Command[0] += "++";
  if (is_contained(User, "--xteam-plain"))
    Command.push_back(Config + "plain.cfg");
  if (is_contained(User, "--xteam-sim"))
    Command.push_back(Config + "sim.cfg");
  else if (const char *Rocm = getenv("ROCM_PATH"))
    Command.insert(
        Command.end(),
        {"--start-no-unused-arguments",
         "--rocm-device-lib-path=" + std::string(Rocm) + "/lib/amdgcn/bitcode",
         "--end-no-unused-arguments"});
  llvm::erase(User, "--xteam-sim");
  llvm::erase(User, "--xteam-plain");
  Command.push_back(
      Config + (is_contained(User, "-fopenmp") ? "xteam.cfg" : "plugin.cfg"));
  append_range(Command, User);
  return sys::ExecuteAndWait(Command[0], to_vector_of<StringRef>(Command));
}
