// A kernel's parameters, its environment, and the calls that start and end it.

#ifndef XTEAM_KMPC_KERNEL_H
#define XTEAM_KMPC_KERNEL_H

#include "Offload.h"
#include "kmpc/Functions.h"

namespace xteam::kmpc {

/// Where a field of a record in abi/Offload.h is in that record's LLVM type.
template <class Record, class Field>
unsigned fieldIndex(Type *InIR, Field Record::*Member, const DataLayout &DL) {
  const Record Any{};
  return DL.getStructLayout(cast<StructType>(InIR))
      ->getElementContainingOffset(
          reinterpret_cast<const char *>(&(Any.*Member)) -
          reinterpret_cast<const char *>(&Any));
}

/// Whether `M` is OpenMP code for an NVIDIA or AMD GPU.
bool isDeviceCode(const Module &M);

// A kernel has a parameter for each map entry that is a kernel argument. These
// are its *variables*. One more parameter is libomptarget's own.

MutableArrayRef<Argument> variablesOf(Function &Kernel);
Argument &launchEnvironmentOf(Function &Kernel);
/// Among the variables; nothing for libomptarget's parameter.
std::optional<unsigned> positionOf(const Argument &Parameter);
/// The type of `Kernel` with other variables.
FunctionType *withVariables(const Function &Kernel, ArrayRef<Type *> Variables);

/// The constant that tells libomptarget and the runtime how to run a kernel.
class KernelEnvironment {
public:
  using Fields = abi::KernelEnvironment;

  static std::optional<KernelEnvironment> of(const Function &Kernel);
  /// That of the kernel that `Part` is, or was outlined from.
  static std::optional<KernelEnvironment> around(Function &Part);

  /// For the integer fields.
  template <class T> int64_t get(T Fields::*Field) const {
    return read(indexOf(Field))->getSExtValue();
  }
  template <class T> void set(T Fields::*Field, int64_t Value) const {
    write(indexOf(Field), Value);
  }

  int64_t mode() const { return get(&Fields::Mode); }
  /// Whether all threads run the code outside parallel regions.
  bool isSpmd() const { return mode() & abi::SpmdMode; }

  /// Ties it to a kernel that has a new name.
  void renameFor(const Function &Kernel) const;

  GlobalVariable *Global;

private:
  explicit KernelEnvironment(GlobalVariable *Global) : Global(Global) {}

  /// The compiler nests the integer fields in a struct of their own.
  Constant *integers() const {
    return Global->getInitializer()->getAggregateElement(0U);
  }
  template <class T> unsigned indexOf(T Fields::*Field) const {
    return fieldIndex(integers()->getType(), Field, Global->getDataLayout());
  }
  ConstantInt *read(unsigned Index) const;
  void write(unsigned Index, int64_t Value) const;
};

bool hasTeamsConstruct(Function &Kernel, KernelEnvironment Environment);

/// The kernels that have a main thread.
SmallVector<Function *> genericKernels(Module &M);

/// Where the program's code starts and ends in `F`. In a generic kernel, the
/// main thread is alone only between these.
Instruction *startOfOwnCode(Function &F);
SmallVector<Instruction *> endsOfOwnCode(Function &F);

/// Lets every thread run the program's code, without the runtime's state.
void removeStartAndEnd(Function &Kernel);

/// Stops OpenMPOpt from making `Kernel` SPMD.
void keepGeneric(Function &Kernel);

/// Makes the kernel that `Part` belongs to run with one thread for each team,
/// which is what a generic kernel gets if its regions have no wrappers.
void makeSerial(Function &Part);

/// Makes a kernel SPMD, for teams of up to `MaxThreads`, and spares its
/// launches the allocation of reduction records.
void configureAsSpmd(Function &Kernel, KernelEnvironment Environment,
                     uint32_t MaxThreads);

/// Emits the rest of an SPMD kernel that is one parallel region, which captures
/// the one pointer that `Captures` holds.
void emitKernelOfOneRegion(IRBuilderBase &B, KernelEnvironment Environment,
                           Function &Region, Value *Captures);

} // namespace xteam::kmpc

#endif
