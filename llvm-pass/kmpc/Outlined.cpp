#include "kmpc/Outlined.h"

#include "kmpc/Functions.h"

namespace xteam::kmpc {

static constexpr StringLiteral ClangRegion = "omp_outlined",
                               ClangDeviceRegion = "_omp_outlined",
                               DebugCode = "_debug__",
                               FlangRegion = "..omp_par";

bool isNamedAfterTarget(const GlobalValue &G) {
  return G.getName().starts_with("__omp_offloading_");
}

bool isOutlinedByClang(const Function &F) {
  return isNamedAfterTarget(F) || F.getName().contains(ClangRegion);
}

bool isClangDeviceRegion(const Function &F) {
  return F.getName().contains(ClangDeviceRegion);
}

bool isHostTaskBody(const Function &F) {
  return F.getName().starts_with(".omp_outlined.");
}

bool isOutlinedByFlang(const Function &F) {
  return F.getName().contains(FlangRegion);
}

StringRef flangOriginOf(const Function &F) {
  return F.getName().split(FlangRegion).first;
}

bool isCombiner(const Function &F) {
  return F.getName().contains("reduction_func");
}

bool isGenerated(const Function &F) {
  return F.hasLocalLinkage() &&
         (isOutlinedByClang(F) || isOutlinedByFlang(F) || isCombiner(F) ||
          F.getName().contains("omp_initializer") ||
          F.getName().contains("omp_combiner"));
}

Function &codeOf(Function &Region) {
  for (Instruction &I : instructions(Region))
    if (calleeName(I).contains(DebugCode))
      return *calleeOf(&I);
  return Region;
}

Function *regionAround(Function &Code) {
  StringRef Name = Code.getName();
  return Name.consume_back(DebugCode) && Name.ends_with(ClangDeviceRegion) &&
                 Code.hasOneUse()
             ? cast<Instruction>(Code.user_back())->getFunction()
             : nullptr;
}

SmallVector<Function *> findTeamCode(Function &Kernel) {
  const auto IsPart = [&](const Function &F) {
    const StringRef Name = F.getName();
    return Name.starts_with(Kernel.getName()) &&
           (Name.ends_with(ClangDeviceRegion) || Name.ends_with(DebugCode));
  };
  SmallVector<Function *> Parts = {&Kernel};
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    for (CallInst *Call : findCalls(*Parts[Next], IsPart))
      Parts.push_back(Call->getCalledFunction());
  return Parts;
}

CallInst *findTeamsCall(Function &Kernel) {
  for (Function *Part : findTeamCode(Kernel))
    if (Part->getName().ends_with(ClangDeviceRegion))
      return cast<CallInst>(Part->user_back());
  return nullptr;
}

} // namespace xteam::kmpc
