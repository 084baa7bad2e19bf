// How the host's code names device code, maps data and launches kernels.

#ifndef XTEAM_KMPC_OFFLOADING_H
#define XTEAM_KMPC_OFFLOADING_H

#include "Offload.h"
#include "kmpc/Functions.h"

namespace xteam::kmpc {

/// A row of the table that ties the host's addresses to symbols on a device.
struct OffloadEntry {
  GlobalVariable *Global;

  static std::vector<OffloadEntry> in(Module &M);

  /// For a kernel, a global that its launches name.
  Constant *address() const;
  StringRef symbol() const;
  /// For a kernel. The entry and its address are weak, so they are renamed too.
  void setSymbol(StringRef Name) const;
};

/// Whether libomptarget reads from `G` the device's address of a function that
/// was declared `indirect`.
bool namesIndirectFunction(const GlobalVariable &G);

/// The packed device code that a host module holds.
SmallVector<StringRef> embeddedImages(const Module &Host);

struct LaunchCall : CallView<LaunchCall, Fn::Launch> {
  Value *device() const { return operand(1); }
  /// Points to an abi::KernelArguments.
  Value *arguments() const { return operand(5); }
  /// Has libomptarget wait for the kernel.
  void clearNoWait() const;
};

/// The constant that holds the map types of one construct's entries.
struct MapTypes {
  GlobalVariable *Table;

  static std::vector<MapTypes> in(Module &M);

  const ConstantDataArray &entries() const {
    return *cast<ConstantDataArray>(Table->getInitializer());
  }
  unsigned size() const { return entries().getNumElements(); }
  int64_t operator[](unsigned Entry) const {
    return entries().getElementAsInteger(Entry);
  }
  bool has(unsigned Entry, int64_t Flags) const {
    return ((*this)[Entry] & Flags) == Flags;
  }
};

/// The list of the entries' addresses, if `User` hands their types to a launch
/// or to the end of a data region, which may copy back. Otherwise null.
Value *findBeginsOfCopyBack(User &User);

} // namespace xteam::kmpc

#endif
