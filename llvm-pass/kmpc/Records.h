// Reads the records of openmp/abi/Offload.h where the compiler has made
// constants of them.

#ifndef XTEAM_KMPC_RECORDS_H
#define XTEAM_KMPC_RECORDS_H

#include "Offload.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"

namespace xteam::kmpc {

/// The position, in the LLVM type of a record, of a field of its C++ type.
template <class Record, class Field>
unsigned fieldIndex(llvm::Type *InIR, Field Record::*Member,
                    const llvm::DataLayout &DL) {
  const Record Any{};
  return DL.getStructLayout(llvm::cast<llvm::StructType>(InIR))
      ->getElementContainingOffset(
          reinterpret_cast<const char *>(&(Any.*Member)) -
          reinterpret_cast<const char *>(&Any));
}

} // namespace xteam::kmpc

#endif
