// Where the address of a variable goes, in code as the front end emits it:
// through the slots of parameters, into callees and into parallel regions.

#ifndef XTEAM_SUPPORT_FLOW_H
#define XTEAM_SUPPORT_FLOW_H

#include "LLVM.h"

namespace xteam {

struct Flow {
  /// It goes into memory or to unknown code, where anything may use it.
  bool Escapes = false;
  bool EntersRegion = false;
  /// The program writes to it through a parameter, a pointer variable or a
  /// choice of pointers.
  bool WrittenIndirectly = false;
  /// A parallel region writes to the variable, or lets the address escape.
  bool WrittenInRegion = false;
  /// An atomic operation tells the program what the variable holds.
  bool ReadAtomically = false;
  /// It is an item of a reduction across teams.
  bool ReducedByTeams = false;
};

Flow followAddress(const Value &Variable);

/// The variables of a kernel's code outside parallel regions through which its
/// threads communicate. If all threads run that code, each has its own, which
/// is wrong. A globalised variable is one for each team, so it counts only if
/// teams may communicate through it.
SmallVector<Value *> findCommonVariables(Function &Kernel);

} // namespace xteam

#endif
