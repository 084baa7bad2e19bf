// A constant that is mapped `tofrom`, as it is by default, is copied back into
// read-only memory. Types cannot tell: a pointer to const may lead to data that
// the kernel writes under another name, and a Fortran argument may be a
// parameter. So this drops `from` at run time, from the address.

#include "frontend/host/HostCode.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam::frontend {

/// Positions in the record of __tgt_target_kernel, and among the arguments of
/// the data calls.
static constexpr unsigned BeginsField = 3, BeginsArgument = 4;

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
  for (Instruction &I : instructions(*Begins.getFunction())) {
    auto *Store = dyn_cast<StoreInst>(&I);
    const auto Offset =
        Store ? constantOffset(Store->getPointerOperand(), List, DL)
              : std::nullopt;
    if (!Offset)
      continue;
    if (const auto *Variable = dyn_cast<GlobalVariable>(
            getUnderlyingObject(Store->getValueOperand()));
        Variable && Variable->isConstant())
      Entries.insert(*Offset / DL.getPointerSize());
  }
  return Entries;
}

/// The addresses of the entries, if `User` hands their types to a call that may
/// copy back.
static Value *findBegins(User &User) {
  if (auto *Call = dyn_cast<CallInst>(&User))
    return calleeName(*Call).starts_with("__tgt_target_data_end")
               ? Call->getArgOperand(BeginsArgument)
               : nullptr;
  auto *Store = dyn_cast<StoreInst>(&User);
  auto *Types =
      Store ? dyn_cast<GetElementPtrInst>(Store->getPointerOperand()) : nullptr;
  if (!Types || !Types->getSourceElementType()->isStructTy())
    return nullptr;
  for (llvm::User *Other : Types->getPointerOperand()->users())
    if (auto *Field = dyn_cast<GetElementPtrInst>(Other);
        Field && Field->getNumIndices() == 2 && Field->hasOneUse() &&
        cast<ConstantInt>(Field->getOperand(2))->equalsInt(BeginsField))
      return cast<StoreInst>(Field->user_back())->getValueOperand();
  return nullptr;
}

bool spareReadOnlyMemory(const MapTypes &Types) {
  Module &M = *Types.Table.getParent();
  const auto CopiesBack = [&](unsigned Entry) {
    return Types.has(Entry, MapFlags::OMP_MAP_FROM);
  };
  if (!M.getTargetTriple().isOSLinux() ||
      none_of(seq(Types.size()), CopiesBack))
    return false;
  bool Changed = false;
  for (Use &Passed : make_early_inc_range(Types.Table.uses())) {
    Value *Begins = findBegins(*Passed.getUser());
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
            B.CreateXor(Flags, static_cast<uint64_t>(MapFlags::OMP_MAP_FROM)),
            Flags);
      }
      B.CreateStore(Flags, B.CreateConstGEP1_32(B.getInt64Ty(), Copy, Entry));
    }
    Passed.set(Copy);
    Changed = true;
  }
  return Changed;
}

} // namespace xteam::frontend
