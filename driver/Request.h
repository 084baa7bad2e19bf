// What a command line asks of Xteam. All else in it is the compiler's business.

#ifndef XTEAM_DRIVER_REQUEST_H
#define XTEAM_DRIVER_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace xteam::driver {

struct Request {
  /// The arguments for the compiler, with response files expanded.
  std::vector<std::string> Arguments;

  bool Help = false;
  bool Version = false;
  bool Plain = false;
  bool Simulate = false;
  bool AnyWidth = false;
  bool Wave64 = false;

  /// OpenMP code for a GPU is compiled or linked.
  bool Offloads = false;
  /// OpenMP objects are linked, but for no GPU.
  bool LinksWithoutGpu = false;
  bool HasSources = false;
  bool ForNvidia = false;
  bool ForAmd = false;

  static llvm::Expected<Request> parse(llvm::ArrayRef<const char *> Arguments);

  /// The value of the last argument that starts with Prefix.
  std::optional<llvm::StringRef> lastValue(llvm::StringRef Prefix) const;
};

} // namespace xteam::driver

#endif
