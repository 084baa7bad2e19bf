#include "Launch.h"

#include "CallByName.h"
#include "FindReducedItems.h"
#include "PlanAttribute.h"
#include "PlannedLaunch.h"
#include "reduce/support/Calls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xteam {
namespace {

/// Fields of an offload entry.
constexpr unsigned AddressField = 4, NameField = 5;
constexpr StringLiteral LaunchName = "__xteam_launch_planned";
constexpr StringLiteral ClaimName = "__xteam_claim_items";

struct DeviceKernel {
  std::string Name;
  std::optional<abi::KernelPlan> Plan;
  /// Without the first, which is libomptarget's own.
  uint32_t NumArguments;
  abi::ReducedItems Items = 0;
};

/// By the name that clang gave them.
using DeviceKernels = StringMap<DeviceKernel>;

Error addKernels(const Module &Device, DeviceKernels &Kernels) {
  for (const Function &F : Device) {
    if (!F.hasKernelCallingConv())
      continue;
    const auto Plan = attachedPlan(F);
    const StringRef Original = originalName(F);
    auto [Entry, IsNew] = Kernels.try_emplace(
        Original, DeviceKernel{F.getName().str(), Plan,
                               static_cast<uint32_t>(F.arg_size() - 1)});
    DeviceKernel &Known = Entry->second;
    if (Known.Name != F.getName() ||
        (Plan && Plan->Shape != abi::LoopShape::Plain &&
         Known.NumArguments + 1 != F.arg_size()))
      return createStringError(
          "the target region '" + Original +
          "' differs so much between the offload targets that one launch "
          "cannot serve them all; build for one --offload-arch at a time, or "
          "use --xteam-plain");
    Known.Items |= reducedItems(F);
    if (Plan && Known.Plan)
      Known.Plan->MaxThreads =
          std::min(Known.Plan->MaxThreads, Plan->MaxThreads);
  }
  return Error::success();
}

Error readEmbeddedKernels(const Module &Host, DeviceKernels &Kernels) {
  SmallVector<object::OffloadFile> Images;
  for (const GlobalVariable &Global : Host.globals())
    if (Global.getSection() == ".llvm.offloading")
      if (const auto *Data =
              dyn_cast<ConstantDataArray>(Global.getInitializer()))
        if (Error Failure = object::extractOffloadBinaries(
                MemoryBufferRef(Data->getRawDataValues(), ""), Images))
          return Failure;
  for (const object::OffloadFile &Image : Images) {
    if (identify_magic(Image.getBinary()->getImage()) != file_magic::bitcode)
      continue;
    LLVMContext Context;
    auto Device = getLazyBitcodeModule(
        MemoryBufferRef(Image.getBinary()->getImage(), ""), Context);
    if (!Device)
      return Device.takeError();
    if (Error Failure = addKernels(**Device, Kernels))
      return Failure;
  }
  return Error::success();
}

bool isEntry(const GlobalVariable &Global) {
  return Global.getSection() == "llvm_offload_entries" &&
         !Global.isDeclaration();
}

GlobalVariable *createConstant(Module &M, Constant *Value, const Twine &Name) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Value, Name);
}

void claimAroundLaunches(GlobalVariable &Region, abi::ReducedItems Items) {
  constexpr unsigned DeviceOperand = 1, ArgumentsOperand = 5;
  for (User *U : Region.users()) {
    auto *Launch = dyn_cast<CallInst>(U);
    if (!Launch || calleeName(*Launch) != "__tgt_target_kernel")
      continue;
    IRBuilder<> B(Launch);
    callByName(B, ClaimName, B.getVoidTy(),
               {Launch->getArgOperand(DeviceOperand),
                Launch->getArgOperand(ArgumentsOperand), B.getInt64(Items)});
    B.SetInsertPoint(Launch->getNextNode());
    callByName(B, "__xteam_release_items", B.getVoidTy(), {});
  }
}

/// Nothing refers to an entry but the bounds of its section, and for lld's
/// --gc-sections that is no reason to keep it.
bool retainEntries(Module &M) {
  SmallVector<GlobalValue *> Entries;
  for (GlobalVariable &Global : M.globals())
    if (isEntry(Global))
      Entries.push_back(&Global);
  if (!Entries.empty())
    appendToUsed(M, Entries);
  return !Entries.empty();
}

void redirectLaunches(GlobalVariable &Region, const abi::PlannedLaunch &Planned,
                      StringRef KernelName) {
  Module &M = *Region.getParent();
  const ArrayRef Words(reinterpret_cast<const uint32_t *>(&Planned),
                       sizeof(Planned) / sizeof(uint32_t));
  Value *const Added[] = {
      createConstant(M, ConstantDataArray::get(M.getContext(), Words),
                     "xteam.plan"),
      createConstant(M,
                     ConstantDataArray::getString(M.getContext(), KernelName),
                     "xteam.name")};
  for (User *U : make_early_inc_range(Region.users())) {
    auto *Launch = dyn_cast<CallInst>(U);
    if (!Launch ||
        Launch->getCalledOperand()->getName() != "__tgt_target_kernel") {
      if (isa<Instruction>(U) && Planned.Plan.Shape != abi::LoopShape::Plain)
        M.getContext().emitError("xteam: cannot find the launch of '" +
                                 KernelName + "'; use --xteam-plain");
      continue;
    }
    SmallVector<Value *> Args(Launch->args());
    append_range(Args, Added);
    IRBuilder<> B(Launch);
    Launch->replaceAllUsesWith(
        callByName(B, LaunchName, Launch->getType(), Args));
    Launch->eraseFromParent();
  }
}

/// The entry and its region are weak, so they take the kernel's new name too.
void renameEntry(GlobalVariable &Entry, GlobalVariable &Region,
                 StringRef KernelName) {
  Constant *Fields = Entry.getInitializer();
  auto *OldName = cast<GlobalVariable>(Fields->getAggregateElement(NameField));
  OldName->replaceInitializer(
      ConstantDataArray::getString(Entry.getContext(), KernelName));
  Entry.setName(".offloading.entry." + KernelName);
  Region.setName("." + KernelName + ".region_id");
}

} // namespace

PreservedAnalyses LaunchPass::run(Module &M, ModuleAnalysisManager &) {
  if (!retainEntries(M))
    return PreservedAnalyses::all();
  DeviceKernels Kernels;
  if (Error Failure = readEmbeddedKernels(M, Kernels)) {
    M.getContext().emitError("xteam: " + toString(std::move(Failure)));
    return PreservedAnalyses::none();
  }

  // The pass may run again on its own output.
  const bool HasClaims = M.getFunction(ClaimName);
  for (GlobalVariable &Entry : M.globals()) {
    StringRef Name;
    if (!isEntry(Entry) ||
        !getConstantStringInfo(
            Entry.getInitializer()->getAggregateElement(NameField), Name))
      continue;
    const auto Found = Kernels.find(Name);
    auto *Region = dyn_cast<GlobalVariable>(
        Entry.getInitializer()->getAggregateElement(AddressField));
    if (Found == Kernels.end() || !Region)
      continue;
    if (Found->second.Items != 0 && !HasClaims)
      claimAroundLaunches(*Region, Found->second.Items);
    if (Found->second.Plan && none_of(Region->users(), [](const User *U) {
          const auto *Call = dyn_cast<CallInst>(U);
          return Call && Call->getCalledOperand()->getName() == LaunchName;
        }))
      redirectLaunches(*Region,
                       {*Found->second.Plan, Found->second.NumArguments},
                       Found->first());
    if (Found->second.Name != Name)
      renameEntry(Entry, *Region, Found->second.Name);
  }
  return PreservedAnalyses::none();
}

} // namespace xteam
