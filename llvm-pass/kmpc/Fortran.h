// What is particular to flang's IR.

#ifndef XTEAM_KMPC_FORTRAN_H
#define XTEAM_KMPC_FORTRAN_H

#include "LLVM.h"

namespace xteam::kmpc {

inline bool isFromFlang(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Producer) {
           return cast<MDString>(Producer->getOperand(0))
               ->getString()
               .contains("flang version");
         });
}

/// Holds also in a linked image that mixes languages.
inline bool isFlangKernel(const Function &F) {
  return F.getParent()->getNamedGlobal((F.getName() + "_exec_mode").str());
}

inline bool isFortranProcedure(const Function &F) {
  return F.getName().starts_with("_Q");
}

inline bool isFortranRuntime(const Function &F) {
  return F.getName().starts_with("_FortranA");
}

/// A descriptor holds the address of its data, and then their type and shape.
/// Clang names its structs, all but those of complex numbers.
inline bool isDescriptor(const Type *T) {
  const auto *Fields = dyn_cast<StructType>(T);
  return Fields && Fields->isLiteral() && Fields->getNumElements() > 2 &&
         Fields->getElementType(0)->isPointerTy();
}

inline bool describesArray(const Type *Descriptor) {
  constexpr unsigned BoundsField = 7;
  return Descriptor->isStructTy() &&
         Descriptor->getStructNumElements() > BoundsField &&
         Descriptor->getStructElementType(BoundsField)->isArrayTy();
}

/// Flang hands variables to an outlined function in a nameless struct, and that
/// to a parallel region in an array.
inline bool onlyPassesVariables(const Type *Stored) {
  if (const auto *Fields = dyn_cast<StructType>(Stored))
    return Fields->isLiteral() &&
           any_of(Fields->elements(), std::mem_fn(&Type::isPointerTy));
  return Stored->isArrayTy() && Stored->getArrayElementType()->isPointerTy();
}

/// Whether `Block` gives private reduction items their first values.
inline bool initialisesItems(const BasicBlock &Block) {
  // The loop that fills an array is followed by the code for the next items.
  const BasicBlock *Named = Block.getName().starts_with("omp.region.cont")
                                ? Block.getSinglePredecessor()
                                : &Block;
  return Block.getName().starts_with("omp.reduction.init") ||
         (Named && Named->getName().starts_with("omp.reduction.neutral"));
}

} // namespace xteam::kmpc

#endif
