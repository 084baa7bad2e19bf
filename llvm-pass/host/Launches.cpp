#include "host/Host.h"

#include "kmpc/Kernel.h"
#include "kmpc/Offloading.h"
#include "support/OwnCalls.h"
#include "support/PlanAttribute.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/OffloadBinary.h"

namespace xteam::host {

using kmpc::LaunchCall;

namespace {

/// What all targets of a build have made of one target region.
struct DeviceKernel {
  std::string Name;
  std::optional<abi::KernelPlan> Plan;
  abi::ReducedItems Items = 0;
};

/// By the name that the compiler gave them.
using DeviceKernels = StringMap<DeviceKernel>;

Error addKernels(const Module &Device, DeviceKernels &Kernels) {
  for (const Function &F : Device) {
    if (!F.hasKernelCallingConv())
      continue;
    const auto Plan = attachedPlan(F);
    const StringRef Original = originalName(F);
    DeviceKernel &Known =
        Kernels.try_emplace(Original, DeviceKernel{F.getName().str(), Plan})
            .first->second;
    // The name holds a checksum of all else that must agree.
    if (Known.Name != F.getName() ||
        (isFused(F) && Known.Plan->NumVariables != Plan->NumVariables))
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
  for (StringRef Packed : kmpc::embeddedImages(Host))
    if (Error Failure =
            object::extractOffloadBinaries(MemoryBufferRef(Packed, ""), Images))
      return Failure;

  for (const object::OffloadFile &Image : Images) {
    const StringRef Code = Image.getBinary()->getImage();
    if (identify_magic(Code) != file_magic::bitcode)
      continue;
    LLVMContext Context;
    auto Device = getLazyBitcodeModule(MemoryBufferRef(Code, ""), Context);
    if (!Device)
      return Device.takeError();
    if (Error Failure = addKernels(**Device, Kernels))
      return Failure;
  }
  return Error::success();
}

SmallVector<LaunchCall> launchesOf(GlobalVariable &Region) {
  SmallVector<LaunchCall> Launches;
  for (User *U : Region.users())
    if (const auto Launch = LaunchCall::match(U))
      Launches.push_back(*Launch);
  return Launches;
}

void claimItems(LaunchCall Launch, abi::ReducedItems Items) {
  // The pass may run again on its own output.
  if (isCall(Launch->getNextNode(), Runtime::ReleaseItems))
    return;
  IRBuilder<> B(Launch.Call);
  callRuntime(B, Runtime::ClaimItems,
              {Launch.device(), Launch.arguments(), B.getInt64(Items)});
  B.SetInsertPoint(Launch->getNextNode());
  callRuntime(B, Runtime::ReleaseItems);
}

GlobalVariable *createConstant(Module &M, Constant *Value, const Twine &Name) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Value, Name);
}

void launchWithPlan(GlobalVariable &Region, const abi::KernelPlan &Plan,
                    StringRef KernelName) {
  Module &M = *Region.getParent();
  // A missed launch would start the kernel without its extra arguments.
  if (Plan.Shape != abi::LoopShape::Plain &&
      any_of(Region.users(), [](const User *U) {
        return isa<Instruction>(U) && !LaunchCall::match(U) &&
               !isCall(U, Runtime::LaunchPlanned);
      }))
    M.getContext().emitError("xteam: cannot find the launch of '" + KernelName +
                             "'; use --xteam-plain");
  const SmallVector<LaunchCall> Launches = launchesOf(Region);
  if (Launches.empty())
    return;

  const ArrayRef Words(reinterpret_cast<const uint32_t *>(&Plan),
                       sizeof(Plan) / sizeof(uint32_t));
  Value *const Added[] = {
      createConstant(M, ConstantDataArray::get(M.getContext(), Words),
                     "xteam.plan"),
      createConstant(M,
                     ConstantDataArray::getString(M.getContext(), KernelName),
                     "xteam.name")};
  for (const LaunchCall Launch : Launches) {
    SmallVector<Value *> Args(Launch->args());
    append_range(Args, Added);
    IRBuilder<> B(Launch.Call);
    Launch->replaceAllUsesWith(callRuntime(B, Runtime::LaunchPlanned, Args));
    Launch->eraseFromParent();
  }
}

} // namespace

void redirectLaunches(Module &M) {
  const auto Entries = kmpc::OffloadEntry::in(M);
  if (Entries.empty())
    return;
  DeviceKernels Kernels;
  if (Error Failure = readEmbeddedKernels(M, Kernels)) {
    M.getContext().emitError("xteam: " + toString(std::move(Failure)));
    return;
  }

  for (const kmpc::OffloadEntry Entry : Entries) {
    const auto Found = Kernels.find(Entry.symbol());
    auto *Region = dyn_cast<GlobalVariable>(Entry.address());
    if (Found == Kernels.end() || !Region)
      continue;
    const DeviceKernel &Kernel = Found->second;
    if (Kernel.Items != 0)
      for (const LaunchCall Launch : launchesOf(*Region))
        claimItems(Launch, Kernel.Items);
    if (Kernel.Plan)
      launchWithPlan(*Region, *Kernel.Plan, Found->first());
    if (Kernel.Name != Found->first())
      Entry.setSymbol(Kernel.Name);
  }
}

} // namespace xteam::host
