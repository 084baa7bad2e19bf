// libomptarget calls a kernel's symbol once, with 64-bit arguments. A launcher
// takes that symbol, and hands the engine a description of the kernel.

#include "Steps.h"

#include <llvm/TargetParser/TargetParser.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace xteam::sim {

static uint64_t laneCount(const Function &F) {
  const Module &M = *F.getParent();
  if (M.getTargetTriple().isNVPTX())
    return 32;
  if (M.getFunction("__xteam_opaque_num_lanes"))
    return 0;
  const StringRef Features =
      F.getFnAttribute("target-features").getValueAsString();
  if (Features.contains("+wavefrontsize64"))
    return 64;
  return Features.contains("+wavefrontsize32") ? 32 : 64;
}

static unsigned amdGeneration(const Function &F) {
  return AMDGPU::getIsaVersion(
             F.getFnAttribute("target-cpu").getValueAsString())
      .Major;
}

/// On gfx10 and gfx11, ds_bpermute stays within each half of 64 lanes.
static uint64_t shuffleSpan(const Function &F) {
  const unsigned Generation = amdGeneration(F);
  return Generation == 10 || Generation == 11 ? 32 : 64;
}

/// AMD's lanes share their wave's scratch, whose size must fit a register
/// field.
static uint64_t stackBound(const Function &F) {
  if (F.getParent()->getTargetTriple().isNVPTX())
    return 512 << 10;
  const unsigned Generation = amdGeneration(F);
  const uint64_t Step = Generation >= 11 ? 256 : 1024;
  const uint64_t WaveBytes = (Generation >= 12 ? 64 << 20 : 8 << 20) - Step;
  return WaveBytes / (laneCount(F) == 32 ? 32 : 64);
}

static uint64_t threadBound(const Function &F) {
  const auto Numbers = [&](StringRef Attribute) {
    SmallVector<uint64_t> Result;
    for (const StringRef Text :
         split(F.getFnAttribute(Attribute).getValueAsString(), ','))
      if (uint64_t Number = 0; to_integer(Text, Number))
        Result.push_back(Number);
    return Result;
  };
  uint64_t Bound = abi::MaxTeamSize;
  if (const auto Range = Numbers("amdgpu-flat-work-group-size"); !Range.empty())
    Bound = Range.back();
  if (const auto Sizes = Numbers("nvvm.maxntid"); !Sizes.empty())
    Bound = product_of(Sizes);
  return std::min<uint64_t>(Bound, abi::MaxTeamSize);
}

namespace {

/// What a function uses, without what it calls.
struct Uses {
  uint64_t PrivateBytes = 0;
  SmallSetVector<GlobalVariable *, 4> Shared;
  SmallSetVector<Function *, 4> Callees;
};

class LauncherBuilder {
public:
  LauncherBuilder(Module &M, const SharedLayout &Shared,
                  const StackNeeds &Stacks)
      : M(M), Shared(Shared), Stacks(Stacks), B(M.getContext()) {
    SmallVector<Function *> IndirectTargets;
    for (Function &F : M)
      if (!F.hasKernelCallingConv() && F.hasAddressTaken())
        IndirectTargets.push_back(&F);
    for (Instruction *I : instructionsOf(M))
      noteUses(*I, IndirectTargets);
  }

  void replaceKernel(Function &Kernel) {
    Constant *Description = describe(Kernel);
    Function *Launcher =
        startFunction(SmallVector<Type *>(Kernel.arg_size(), B.getInt64Ty()));
    Launcher->takeName(&Kernel);
    Launcher->setLinkage(GlobalValue::ExternalLinkage);
    Launcher->addFnAttr(LauncherAttribute);
    Kernel.setName(Launcher->getName() + ".thread");
    Kernel.setLinkage(GlobalValue::InternalLinkage);
    Kernel.setComdat(nullptr);
    Value *Arguments =
        B.CreateAlloca(B.getInt64Ty(), B.getInt64(Kernel.arg_size()));
    for (Argument &Passed : Launcher->args())
      B.CreateStore(&Passed, argumentAddress(Arguments, Passed));
    callEngine(B, "launch", B.getVoidTy(), {Description, Arguments});
    B.CreateRetVoid();
  }

  /// Takes an entry of the constructor or destructor list.
  Constant *launchInOneThread(Constant *Entry) {
    Constant *Description =
        describe(*cast<Function>(Entry->getOperand(1)->stripPointerCasts()));
    Function *Launcher = startFunction({});
    callEngine(B, "launch_one_thread", B.getVoidTy(), Description);
    B.CreateRetVoid();
    return ConstantStruct::get(cast<StructType>(Entry->getType()),
                               Entry->getAggregateElement(0U), Launcher,
                               ConstantPointerNull::get(B.getPtrTy()));
  }

  /// Makes a function that hands the image's addresses to the engine.
  Function *reportImage(StringRef EngineFunction) {
    Function *Reporter = startFunction({});
    callEngine(B, EngineFunction, B.getVoidTy(),
               {linkerSymbol("__ehdr_start"), linkerSymbol("_end")});
    B.CreateRetVoid();
    return Reporter;
  }

private:
  void noteUses(Instruction &I, ArrayRef<Function *> IndirectTargets) {
    Uses &Own = UsesOf[I.getFunction()];
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Own.PrivateBytes += Variable->getAllocationSize(M.getDataLayout())
                              .value_or(TypeSize::getZero());
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (auto *Callee = dyn_cast<Function>(
              Call->getCalledOperand()->stripPointerCastsAndAliases()))
        Own.Callees.insert(Callee);
      else
        Own.Callees.insert_range(IndirectTargets);
    }
    for (Value *Operand : I.operands())
      if (auto *Variable = dyn_cast<GlobalVariable>(Operand))
        if (Variable->getAddressSpace() == SharedSpace &&
            !Variable->isDeclaration())
          Own.Shared.insert(Variable);
  }

  Uses usesWithCallees(Function &Root) {
    Uses All;
    All.Callees.insert(&Root);
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to the set.
    for (size_t Next = 0; Next < All.Callees.size(); ++Next) {
      const Uses &Own = UsesOf[All.Callees[Next]];
      All.PrivateBytes += Own.PrivateBytes;
      All.Shared.insert_range(Own.Shared);
      All.Callees.insert_range(Own.Callees);
    }
    return All;
  }

  Function *startFunction(ArrayRef<Type *> Parameters) {
    Function *F =
        Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                         GlobalValue::InternalLinkage, "", M);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
    return F;
  }

  Value *argumentAddress(Value *Arguments, const Argument &Which) {
    return B.CreateConstGEP1_64(B.getInt64Ty(), Arguments, Which.getArgNo());
  }

  Function *makeThreadEntry(Function &Kernel) {
    Function *Entry = startFunction(B.getPtrTy());
    SmallVector<Value *> Arguments;
    for (const Argument &Parameter : Kernel.args())
      Arguments.push_back(B.CreateLoad(
          Parameter.getType(), argumentAddress(Entry->getArg(0), Parameter)));
    B.CreateCall(&Kernel, Arguments);
    B.CreateRetVoid();
    return Entry;
  }

  Constant *makeConstant(Constant *Contents) {
    return new GlobalVariable(M, Contents->getType(), true,
                              GlobalValue::PrivateLinkage, Contents);
  }

  Constant *makeString(StringRef Text) {
    return makeConstant(ConstantDataArray::getString(M.getContext(), Text));
  }

  Constant *makeRecord(ArrayRef<Constant *> Fields) {
    return makeConstant(ConstantStruct::getAnon(M.getContext(), Fields));
  }

  Constant *linkerSymbol(StringRef Name) {
    GlobalVariable *Symbol = M.getOrInsertGlobal(Name, B.getInt8Ty());
    Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  }

  Constant *variableOrNull(const Twine &Name) {
    if (GlobalVariable *Variable = M.getNamedGlobal(Name.str()))
      return Variable;
    return B.getInt64(0);
  }

  /// Makes the Kernel record.
  Constant *describe(Function &Kernel) {
    const Vendor Maker =
        M.getTargetTriple().isNVPTX() ? Vendor::NVIDIA : Vendor::AMD;
    const Uses All = usesWithCallees(Kernel);
    SmallVector<Constant *> Variables;
    uint64_t SharedBytes = 0;
    for (GlobalVariable *Variable : All.Shared) {
      const SharedSlot &Slot = Shared.find(Variable)->second;
      SharedBytes += Slot.Bytes;
      Variables.append({makeString(Slot.Name), B.getInt64(Slot.Number),
                        B.getInt64(Slot.Bytes)});
    }
    if (SharedBytes > maxStaticSharedBytes(Maker))
      linkError("kernel " + Kernel.getName() + " needs " + Twine(SharedBytes) +
                " bytes of shared memory; a team has " +
                Twine(maxStaticSharedBytes(Maker)));
    const StackNeed Stack = Stacks.lookup(&Kernel);
    return makeRecord(
        {makeString(Kernel.getName()), makeThreadEntry(Kernel),
         B.getInt64(Kernel.arg_size()),
         variableOrNull(Kernel.getName() + abi::KernelEnvironmentSuffix),
         variableOrNull("__omp_rtl_device_environment"),
         B.getInt64(static_cast<uint64_t>(Maker)),
         B.getInt64(laneCount(Kernel)), B.getInt64(shuffleSpan(Kernel)),
         B.getInt64(threadBound(Kernel)), B.getInt64(All.PrivateBytes),
         B.getInt64(Stack.Bytes), B.getInt64(stackBound(Kernel)),
         B.getInt64(Stack.IsUnbounded), makeRecord(Variables),
         B.getInt64(All.Shared.size())});
  }

  Module &M;
  const SharedLayout &Shared;
  const StackNeeds &Stacks;
  IRBuilder<> B;
  DenseMap<Function *, Uses> UsesOf;
};

} // namespace

void addLaunchers(Module &M, const SharedLayout &Shared,
                  const StackNeeds &Stacks) {
  LauncherBuilder Builder(M, Shared, Stacks);
  for (Function &F : M)
    if (F.hasKernelCallingConv() && !F.isDeclaration())
      Builder.replaceKernel(F);
  const auto InOneThread = [&](Constant *Entry) {
    return Builder.launchInOneThread(Entry);
  };
  transformGlobalCtors(M, InOneThread);
  transformGlobalDtors(M, InOneThread);
  appendToGlobalCtors(M, Builder.reportImage("add_image"), 0);
  // Not sooner, since a debugger reads the image's file.
  appendToGlobalDtors(M, Builder.reportImage("remove_image"), 0);
}

} // namespace xteam::sim
