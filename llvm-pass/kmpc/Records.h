// Reads the records of openmp/abi/Offload.h where the compiler has made
// constants of them.

#ifndef XTEAM_KMPC_RECORDS_H
#define XTEAM_KMPC_RECORDS_H

#include "LLVM.h"
#include "Offload.h"

namespace xteam::kmpc {

/// The position, in the LLVM type of a record, of a field of its C++ type.
template <class Record, class Field>
unsigned fieldIndex(Type *InIR, Field Record::*Member, const DataLayout &DL) {
  const Record Any{};
  return DL.getStructLayout(cast<StructType>(InIR))
      ->getElementContainingOffset(
          reinterpret_cast<const char *>(&(Any.*Member)) -
          reinterpret_cast<const char *>(&Any));
}

} // namespace xteam::kmpc

#endif
