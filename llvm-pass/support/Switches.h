// The environment variables for those who debug the plugins. Unlike an option,
// a variable reaches all compiles, the clang plugin and the device link alike.

#ifndef XTEAM_SUPPORT_SWITCHES_H
#define XTEAM_SUPPORT_SWITCHES_H

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

namespace xteam {

inline llvm::StringRef withoutPrefix(llvm::StringRef Name) {
  Name.consume_front("xteam-");
  return Name;
}

/// XTEAM_DISABLE: the steps, passes and workarounds that pipelines leave out.
inline llvm::SmallVector<llvm::StringRef> disabledNames() {
  llvm::SmallVector<llvm::StringRef> Names;
  llvm::SplitString(std::getenv("XTEAM_DISABLE"), Names, ", ");
  llvm::transform(Names, Names.begin(), withoutPrefix);
  return Names;
}

inline bool isDisabled(llvm::StringRef Name) {
  static const auto Names = disabledNames();
  return llvm::is_contained(Names, withoutPrefix(Name));
}

/// XTEAM_VERIFY=1: LLVM's verifier runs after each phase, pass and stage.
inline bool verifiesOften() {
  return llvm::StringRef(std::getenv("XTEAM_VERIFY")) == "1";
}

} // namespace xteam

#endif
