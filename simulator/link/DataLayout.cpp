// Moves the module to the host's data layout. The two differ in the alignment
// of some types, and in AMD's shared and private pointers, which have 32 bits.
// Those become full addresses in registers and keep their low half in memory.

#include "Steps.h"

#include <llvm/Analysis/Utils/Local.h>

namespace xteam::sim {

namespace {

class LayoutChanger {
public:
  LayoutChanger(Module &M, const DataLayout &Host)
      : Device(M.getDataLayout()), Host(Host), B(M.getContext()) {}

  void visit(GlobalVariable &Variable) {
    // The host may write to any variable, constant on the device or not.
    if (!Variable.hasLocalLinkage())
      Variable.setConstant(false);
    Type *Held = Variable.getValueType();
    if (!Variable.hasInitializer() || Variable.getName().starts_with("llvm."))
      return;
    Variable.setAlignment(
        Device.getValueOrABITypeAlignment(Variable.getAlign(), Held));
    if (isLaidOutAlike(Held))
      return;
    const Constant *Initial = Variable.getInitializer();
    if (!Initial->isNullValue() && !isa<UndefValue>(Initial))
      unsupported(Held, Variable.getName());
    Variable.replaceInitializer(Constant::getNullValue(bytesFor(Held)));
  }

  void visit(Instruction &I) {
    B.SetInsertPoint(&I);
    if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
      if (!isLaidOutAlike(Variable->getAllocatedType()))
        Variable->setAllocatedType(bytesFor(Variable->getAllocatedType()));
    } else if (auto *Element = dyn_cast<GetElementPtrInst>(&I)) {
      if (!isLaidOutAlike(Element->getSourceElementType()))
        replace(I, B.CreatePtrAdd(Element->getPointerOperand(),
                                  emitGEPOffset(&B, Device, Element)));
    } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
      visitLoad(*Load);
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      visitStore(*Store);
    } else if (isa<IntToPtrInst>(I) && isNarrow(I.getType())) {
      replace(I, widen(B.CreateZExtOrTrunc(I.getOperand(0),
                                           Device.getIntPtrType(I.getType())),
                       I.getType()));
    } else if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
      if (Call->getIntrinsicID() == Intrinsic::ptrmask && isNarrow(I.getType()))
        replace(I, B.CreateIntrinsic(
                       I.getType(), Intrinsic::ptrmask,
                       {I.getOperand(0),
                        B.CreateSExt(I.getOperand(1), B.getInt64Ty())}));
    }
  }

private:
  bool isNarrow(Type *T) const {
    return T->isPtrOrPtrVectorTy() &&
           Device.getPointerSizeInBits(T->getPointerAddressSpace()) == 32;
  }

  bool isLaidOutAlike(Type *T) {
    if (const auto Known = Alike.find(T); Known != Alike.end())
      return Known->second;
    bool Result =
        Device.getTypeAllocSize(T) == Host.getTypeAllocSize(T) &&
        all_of(T->subtypes(), [&](Type *Part) { return isLaidOutAlike(Part); });
    if (auto *Record = dyn_cast<StructType>(T))
      Result &= Device.getStructLayout(Record)->getMemberOffsets() ==
                Host.getStructLayout(Record)->getMemberOffsets();
    return Alike[T] = Result;
  }

  Type *bytesFor(Type *T) {
    return ArrayType::get(B.getInt8Ty(), Device.getTypeAllocSize(T));
  }

  [[noreturn]] static void unsupported(Type *T, StringRef Where) {
    std::string Name;
    raw_string_ostream(Name) << *T;
    linkError("the simulator cannot lay out the type " + Name + " in " + Where);
  }

  static void replace(Instruction &Old, Value *New) {
    Old.replaceAllUsesWith(New);
    Old.eraseFromParent();
  }

  /// The address in the team's or the thread's memory that has this low half.
  Value *widen(Value *Low, Type *Pointer) {
    Type *Wide = Host.getIntPtrType(Pointer);
    Value *Base = B.CreateLoad(
        B.getInt64Ty(),
        registerAddress(B, Pointer->getPointerAddressSpace() == PrivateSpace
                               ? offsetof(Registers, Private)
                               : offsetof(Registers, Shared)));
    if (auto *Vector = dyn_cast<VectorType>(Wide))
      Base = B.CreateVectorSplat(Vector->getElementCount(), Base);
    Value *Offset = B.CreateSub(Low, B.CreateTrunc(Base, Low->getType()));
    return B.CreateIntToPtr(
        B.CreateSelect(B.CreateIsNull(Low), Constant::getNullValue(Wide),
                       B.CreateAdd(Base, B.CreateZExt(Offset, Wide))),
        Pointer);
  }

  void visitLoad(LoadInst &Load) {
    Type *Loaded = Load.getType();
    if (isNarrow(Loaded)) {
      LoadInst *Low = B.CreateAlignedLoad(Device.getIntPtrType(Loaded),
                                          Load.getPointerOperand(),
                                          Load.getAlign(), Load.isVolatile());
      replace(Load, widen(Low, Loaded));
    } else if (Loaded->isAggregateType() && !isLaidOutAlike(Loaded)) {
      unsupported(Loaded, Load.getFunction()->getName());
    }
  }

  void visitStore(StoreInst &Store) {
    Value *Stored = Store.getValueOperand();
    Type *T = Stored->getType();
    if (isNarrow(T))
      Store.setOperand(0, B.CreatePtrToInt(Stored, Device.getIntPtrType(T)));
    else if (T->isAggregateType() && !isLaidOutAlike(T))
      unsupported(T, Store.getFunction()->getName());
  }

  const DataLayout &Device;
  const DataLayout &Host;
  IRBuilder<> B;
  DenseMap<Type *, bool> Alike;
};

} // namespace

void changeDataLayout(Module &M, const DataLayout &Host) {
  LayoutChanger Changer(M, Host);
  for (GlobalVariable &Variable : M.globals())
    Changer.visit(Variable);
  for (Instruction *I : instructionsOf(M))
    Changer.visit(*I);
  M.setDataLayout(Host);
}

} // namespace xteam::sim
