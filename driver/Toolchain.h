// Finds the parts that Xteam works with, and says what to install if one is
// missing.

#ifndef XTEAM_DRIVER_TOOLCHAIN_H
#define XTEAM_DRIVER_TOOLCHAIN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace xteam::driver {

struct Vendor {
  llvm::StringLiteral Name;
  /// An architecture that every usable release of its toolkit knows.
  llvm::StringLiteral Arch;
  llvm::StringLiteral Advice;
};

inline constexpr Vendor Nvidia = {
    "NVIDIA", "sm_80",
    "install the CUDA toolkit (ptxas, nvlink and libdevice), or point "
    "--cuda-path at it"};
inline constexpr Vendor Amd = {
    "AMD", "gfx90a",
    "install rocm-device-libs 6.3 or later, from ROCm or conda-forge, and "
    "point ROCM_PATH at it"};

/// The folder that holds Xteam's bin, include and lib.
std::string installPrefix(const char *Argv0);

/// The path of clang, clang++ or flang.
llvm::Expected<std::string> findCompiler(llvm::StringRef Name);

/// Looks for ROCm's device libraries under Root or in the usual places, in more
/// layouts than clang knows. Tells clang through the environment, so that the
/// user's options win.
void exposeRocmLibraries(std::optional<llvm::StringRef> Root = std::nullopt);

/// The vendor's maths library that clang would link into OpenMP code.
std::optional<std::string>
findMathsLibrary(const Vendor &Maker, llvm::ArrayRef<std::string> Options);

/// Runs a program to its end and returns its exit status.
llvm::Expected<int> run(llvm::ArrayRef<std::string> Command);

/// Prints the error, if any, and returns the status for main.
int exitStatus(llvm::StringRef Program, llvm::Expected<int> Status);

} // namespace xteam::driver

#endif
