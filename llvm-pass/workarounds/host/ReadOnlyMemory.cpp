// A constant that is mapped `tofrom`, as it is by default, is copied back into
// read-only memory. Types cannot tell: a pointer to const may lead to data that
// the kernel writes under another name, and a Fortran argument may be a
// parameter. So this drops `from` at run time, from the address.

#include "kmpc/Offloading.h"
#include "support/Memory.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

static Constant *linkerSymbol(Module &M, StringRef Name) {
  return M.getOrInsertGlobal(Name, Type::getInt8Ty(M.getContext()), [&] {
    auto *Symbol =
        new GlobalVariable(M, Type::getInt8Ty(M.getContext()), true,
                           GlobalValue::ExternalLinkage, nullptr, Name);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  });
}

/// Whether `Address` is among the constants of the program or library that this
/// code is linked into. ELF linkers put those, with or without relocations,
/// before the dynamic section, and variables after it.
static Value *isReadOnly(IRBuilderBase &B, Module &M, Value *Address) {
  return B.CreateAnd(B.CreateICmpULE(linkerSymbol(M, "__ehdr_start"), Address),
                     B.CreateICmpULT(Address, linkerSymbol(M, "_DYNAMIC")));
}

/// The entries that start in a variable that is declared constant, which may be
/// another library's.
static SmallDenseSet<int64_t> findDeclaredConstants(Instruction &Begins) {
  const DataLayout &DL = Begins.getDataLayout();
  const Value *List = getUnderlyingObject(&Begins);
  SmallDenseSet<int64_t> Entries;
  for (StoreInst *Store : allOf<StoreInst>(*Begins.getFunction())) {
    const auto Offset = constantOffset(Store->getPointerOperand(), List, DL);
    if (const auto *Variable = dyn_cast<GlobalVariable>(
            getUnderlyingObject(Store->getValueOperand()));
        Offset && Variable && Variable->isConstant())
      Entries.insert(*Offset / DL.getPointerSize());
  }
  return Entries;
}

static void dropCopiesBack(kmpc::MapTypes Types) {
  Module &M = *Types.Table->getParent();
  const auto CopiesBack = [&](unsigned Entry) {
    return Types.has(Entry, abi::MapFrom);
  };
  if (!M.getTargetTriple().isOSLinux() ||
      none_of(seq(Types.size()), CopiesBack))
    return;
  for (Use &Passed : make_early_inc_range(Types.Table->uses())) {
    Value *Begins = kmpc::findBeginsOfCopyBack(*Passed.getUser());
    if (!Begins)
      continue;
    auto *Call = cast<Instruction>(Passed.getUser());
    IRBuilder<> B(M.getContext());
    B.SetInsertPointPastAllocas(Call->getFunction());
    Value *Copy = B.CreateAlloca(Types.entries().getType());
    B.SetInsertPoint(Call);
    SmallDenseSet<int64_t> Constants;
    if (auto *List = dyn_cast<Instruction>(Begins))
      Constants = findDeclaredConstants(*List);
    for (const unsigned Entry : seq(Types.size())) {
      Value *Flags = Types.entries().getElementAsConstant(Entry);
      if (CopiesBack(Entry)) {
        Value *Begin = B.CreateLoad(
            B.getPtrTy(), B.CreateConstGEP1_32(B.getPtrTy(), Begins, Entry));
        Flags = B.CreateSelect(
            Constants.contains(Entry) ? B.getTrue() : isReadOnly(B, M, Begin),
            B.CreateXor(Flags, abi::MapFrom), Flags);
      }
      B.CreateStore(Flags, B.CreateConstGEP1_32(B.getInt64Ty(), Copy, Entry));
    }
    Passed.set(Copy);
  }
}

void spareReadOnlyMemory(Module &M) {
  for_each(kmpc::MapTypes::in(M), dropCopiesBack);
}

} // namespace xteam::workarounds
