// Makes the finished kernel: its parameters, its limits and its name.

#include "fuse/launch/Launch.h"

#include "kmpc/Parallel.h"
#include "support/Emit.h"
#include "support/PlanAttribute.h"

namespace xteam::fuse {

/// Moves the working copy's code into `To`, where `ValueOf` supplies each of
/// the kernel's parameters.
static void moveBody(const Kernel &K, Function &To, Function &Final,
                     function_ref<Value *(Argument &)> ValueOf) {
  const auto Replace = [&](Argument &Old, Argument &Parameter) {
    Value *New = ValueOf(Parameter);
    New->takeName(&Old);
    Old.replaceAllUsesWith(New);
  };
  Replace(kmpc::launchEnvironmentOf(K.F), kmpc::launchEnvironmentOf(Final));
  for (auto [Old, New] : zip(kmpc::variablesOf(K.F), kmpc::variablesOf(Final)))
    Replace(Old, New);
  assert(all_of(K.F.args(), std::mem_fn(&Argument::use_empty)) &&
         "the kernel uses a carried word that its plan does not have");

  To.splice(To.end(), &K.F);
  To.setSubprogram(K.F.getSubprogram());
  K.F.setSubprogram(nullptr);
}

/// Runs the body as one parallel region, where any OpenMP call has its answer.
/// The region captures a struct of the kernel's arguments.
static void runAsRegion(const Kernel &K, Function &Final) {
  IRBuilder<> B(startOf(K.F));
  Type *Pointer = B.getPtrTy();
  auto *Packed =
      StructType::get(B.getContext(), Final.getFunctionType()->params());
  constexpr unsigned Capture = kmpc::ParallelCall::FirstCapture;
  Function &Region = *createFunction(
      Final,
      FunctionType::get(B.getVoidTy(),
                        SmallVector<Type *>(Capture + 1, Pointer),
                        /*isVarArg=*/false),
      Final.getName() + "_region");
  Region.addFnAttr(Attribute::AlwaysInline);
  moveBody(K, Region, Final, [&](Argument &Parameter) {
    return B.CreateLoad(Parameter.getType(),
                        B.CreateStructGEP(Packed, Region.getArg(Capture),
                                          Parameter.getArgNo()));
  });

  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &Final));
  B.SetCurrentDebugLocation({});
  Value *Arguments = B.CreateAlloca(Packed);
  Value *Captures = B.CreateAlloca(Pointer);
  for (Argument &Arg : Final.args())
    B.CreateStore(&Arg, B.CreateStructGEP(Packed, Arguments, Arg.getArgNo()));
  B.CreateStore(B.CreateAddrSpaceCast(Arguments, Pointer), Captures);
  kmpc::emitKernelOfOneRegion(B, K.Environment, Region, Captures);
}

void replaceKernel(const Kernel &K, const Facts &Known,
                   const abi::KernelPlan &Plan) {
  const auto Types =
      map_to_vector(kmpc::variablesOf(K.F).drop_back(abi::MaxCarriedWords -
                                                     Plan.CarriedWords),
                    std::mem_fn(&Argument::getType));
  Function &Final =
      *Function::Create(kmpc::withVariables(K.F, Types), K.F.getLinkage(),
                        fusedName(K.Original.getName(), Plan), K.F.getParent());
  Final.copyAttributesFrom(&K.F);
  attachPlan(Final, Plan);
  K.Environment.renameFor(Final);
  kmpc::configureAsSpmd(Final, K.Environment, Plan.MaxThreads);

  if (Known.NeedsRuntimeState)
    runAsRegion(K, Final);
  else
    moveBody(K, Final, Final, [](Argument &Parameter) { return &Parameter; });
  K.Original.replaceAllUsesWith(&Final);
}

} // namespace xteam::fuse
