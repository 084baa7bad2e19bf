// The list in Workarounds.def, for both plugins.

#ifndef XTEAM_WORKAROUNDS_WORKAROUNDS_H
#define XTEAM_WORKAROUNDS_WORKAROUNDS_H

#include "support/Switches.h"
#include "llvm/Config/llvm-config.h"

#include <climits>

namespace llvm {
class Module;
} // namespace llvm

namespace xteam::workarounds {

/// When a workaround runs. Passes.def places those from BeforeFusing on.
enum Phase : unsigned {
  /// In the flags that the driver gives flang. These have no switch.
  Driver = 1 << 0,
  /// In the clang plugin, before any code is generated.
  SyntaxTree = 1 << 1,
  /// Around each run of one of LLVM's passes.
  Hook = 1 << 2,
  /// For faults that a fused kernel would inherit.
  BeforeFusing = 1 << 3,
  /// For the host, and for the kernels that keep the compiler's calls.
  AfterFusing = 1 << 4,
  AfterOpenMPOpt = 1 << 5,
  BeforeVectoriser = 1 << 6,
  /// In a compile that goes on to machine code.
  CompileEnd = 1 << 7,
  /// For objects that were compiled without the plugin, too.
  LinkStart = 1 << 8,
  /// With the whole program in sight, before the link's OpenMPOpt.
  Linked = 1 << 9,
  LinkEnd = 1 << 10,
};

/// The major versions of LLVM that need a workaround.
struct Versions {
  int First;
  int FixedIn = INT_MAX;

  constexpr Versions fixedIn(int Version) const { return {First, Version}; }
  constexpr bool includeOurs() const {
    return First <= LLVM_VERSION_MAJOR && LLVM_VERSION_MAJOR < FixedIn;
  }
};

constexpr Versions since(int First) { return {First}; }

enum class Workaround {
#define XTEAM_WORKAROUND(Id, ...) Id,
#include "workarounds/Workarounds.def"
};

struct Description {
  llvm::StringLiteral Name;
  Versions Needs;
  unsigned Phases;
};

inline constexpr Description All[] = {
#define XTEAM_WORKAROUND(Id, Name, Versions, Phases) {Name, Versions, Phases},
#include "workarounds/Workarounds.def"
};

inline const Description &describe(Workaround Which) {
  return All[static_cast<size_t>(Which)];
}

/// Whether this LLVM needs it, and XTEAM_DISABLE does not name it.
inline bool isActive(Workaround Which) {
  return describe(Which).Needs.includeOurs() &&
         !isDisabled(describe(Which).Name);
}

#define XTEAM_IR_WORKAROUND(Id, Name, Versions, Phases, Code, Function)        \
  void Function(llvm::Module &M);
#include "workarounds/Workarounds.def"

} // namespace xteam::workarounds

#endif
