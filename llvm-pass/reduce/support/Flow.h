// Where the address of a variable goes, in code as the front end emits it:
// through the slots of parameters, into callees and into parallel regions.

#ifndef XTEAM_REDUCE_SUPPORT_FLOW_H
#define XTEAM_REDUCE_SUPPORT_FLOW_H

#include "llvm/IR/Instructions.h"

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

Flow followAddress(const llvm::Value &Variable);

} // namespace xteam

#endif
