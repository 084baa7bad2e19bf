// The environment variables for those who debug the plugins. Unlike an option,
// a variable reaches all compiles, the clang plugin and the device link alike.

#ifndef XTEAM_SUPPORT_SWITCHES_H
#define XTEAM_SUPPORT_SWITCHES_H

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

namespace xteam {

/// XTEAM_DISABLE: the passes, steps and workarounds that are not to run.
inline llvm::SmallVector<llvm::StringRef> disabledNames() {
  llvm::SmallVector<llvm::StringRef> Names;
  llvm::SplitString(std::getenv("XTEAM_DISABLE"), Names, ", ");
  return Names;
}

inline bool isDisabled(llvm::StringRef Name) {
  static const auto Names = disabledNames();
  return llvm::is_contained(Names, Name);
}

/// XTEAM_VERIFY=1: LLVM's verifier runs after each pass and step.
inline bool verifiesEachStep() {
  return llvm::StringRef(std::getenv("XTEAM_VERIFY")) == "1";
}

} // namespace xteam

#endif
