// A width comes from the target, from a function's own attributes, or from
// all of its callers.

#include "lanes/Widths.h"

#include "Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/TargetParser/TargetParser.h"

namespace xteam::lanes {

/// Lane masks are 64 bits wide.
static constexpr unsigned AmdWidths[] = {32, 64};

static std::string waveFeature(unsigned Lanes) {
  return "wavefrontsize" + utostr(Lanes);
}

static StringRef attribute(const Function &F, StringRef Name) {
  return F.getFnAttribute(Name).getValueAsString();
}

static std::string quoted(const Function &F) {
  return "'" + demangle(F.getName()) + "'";
}

static std::string pinFact(unsigned Pinned) {
  return "lanes=" + utostr(Pinned);
}

/// The wave-size features that F turns on or off.
static StringMap<bool> explicitWaveFeatures(const Function &F) {
  StringMap<bool> Features;
  for (StringRef Feature : split(attribute(F, "target-features"), ','))
    if (Feature.substr(1).starts_with("wavefrontsize"))
      Features[Feature.substr(1)] = Feature.front() == '+';
  return Features;
}

static Expected<WaveWidth> amdgpuWidth(const Function &F, unsigned Pinned) {
  const StringMap<bool> Explicit = explicitWaveFeatures(F);
  StringMap<bool> Features;
  std::string Fact;
  for (unsigned Lanes : AmdWidths)
    if (Explicit.lookup(waveFeature(Lanes))) {
      Features[waveFeature(Lanes)] = true;
      Fact = "the feature +" + waveFeature(Lanes);
    }
  if (Features.size() > 1)
    return createStringError(
        "the features +wavefrontsize32 and +wavefrontsize64 contradict each "
        "other");
  // Unlike a feature, a processor's default gives way to the user's width.
  if (Features.empty() && Pinned) {
    Features[waveFeature(Pinned)] = true;
    Fact = pinFact(Pinned);
  }

  StringRef Processor = attribute(F, "target-cpu");
  if (AMDGPU::parseArchAMDGCN(Processor) != AMDGPU::GK_NONE) {
    if (AMDGPU::fillAMDGPUFeatureMap(Processor,
                                     F.getParent()->getTargetTriple(), Features)
            .first != AMDGPU::NO_ERROR)
      return createStringError(Fact + " is impossible on " + Processor);
    if (Fact.empty())
      Fact = ("the processor " + Processor).str();
  }

  for (unsigned Lanes : AmdWidths) {
    std::string Feature = waveFeature(Lanes);
    if (!Features.lookup(Feature))
      continue;
    if (Explicit.contains(Feature) && !Explicit.lookup(Feature))
      return createStringError("the feature -" + Twine(Feature) +
                               " contradicts " + Fact);
    return WaveWidth{Lanes, Fact};
  }
  return WaveWidth{};
}

static Expected<WaveWidth> requiredSubGroupSize(const Function &F) {
  for (StringRef Kind : {"intel_reqd_sub_group_size", "reqd_sub_group_size"}) {
    const MDNode *Node = F.getMetadata(Kind);
    if (!Node || Node->getNumOperands() != 1)
      continue;
    const auto *Size =
        mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(0));
    if (!Size)
      continue;
    if (!Size->getValue().isPowerOf2() || Size->getValue().ugt(abi::WidestWave))
      return createStringError(
          "the required sub-group size must be a power of two up to 64");
    return WaveWidth{static_cast<unsigned>(Size->getZExtValue()),
                     "the required sub-group size of " + quoted(F)};
  }
  return WaveWidth{};
}

static Expected<WaveWidth> targetWidth(const Function &F, unsigned Pinned) {
  const Triple &Target = F.getParent()->getTargetTriple();
  if (Target.isNVPTX())
    return WaveWidth{32, "the NVPTX target"};
  if (Target.isAMDGCN())
    return amdgpuWidth(F, Pinned);
  return requiredSubGroupSize(F);
}

/// The width that F has whoever calls it.
static Expected<WaveWidth> ownWidth(const Function &F, unsigned Pinned) {
  auto Fail = [&](const Twine &Problem) {
    return createStringError("in " + Twine(quoted(F)) + ": " + Problem);
  };
  Expected<WaveWidth> Width = targetWidth(F, Pinned);
  if (!Width)
    return Fail(toString(Width.takeError()));
  if (Pinned && !Width->Lanes)
    return WaveWidth{Pinned, pinFact(Pinned)};
  if (Pinned && Width->Lanes != Pinned)
    return Fail(pinFact(Pinned) + " contradicts " + Width->Fact +
                ", which gives " + utostr(Width->Lanes) + " lanes");
  return Width;
}

static Error checkPinned(const Triple &Target, unsigned Pinned) {
  if (Target.isAMDGCN() && !is_contained(AmdWidths, Pinned))
    return createStringError(pinFact(Pinned) +
                             " is impossible: AMDGPU has 32 or 64 lanes");
  if (!isPowerOf2_32(Pinned) || Pinned > abi::WidestWave)
    return createStringError(
        pinFact(Pinned) + " is impossible: a width is a power of two up to 64");
  return Error::success();
}

Expected<WaveWidths> findWaveWidths(Module &M, unsigned Pinned) {
  if (Pinned)
    if (Error Problem = checkPinned(M.getTargetTriple(), Pinned))
      return Problem;

  // Widths are powers of two, so a set of them is their bitwise or.
  constexpr unsigned AnyWidth = 2 * abi::WidestWave;
  DenseMap<Function *, unsigned> Possible;
  DenseSet<Function *> HasOwnWidth;
  WaveWidths Widths;
  SetVector<Function *> Changed;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Expected<WaveWidth> Own = ownWidth(F, Pinned);
    if (!Own)
      return Own.takeError();
    if (Own->Lanes) {
      HasOwnWidth.insert(&F);
      Possible[&F] = Own->Lanes;
      Widths[&F] = std::move(*Own);
    } else if (!F.hasLocalLinkage() || F.hasAddressTaken() ||
               F.hasKernelCallingConv()) {
      Possible[&F] = AnyWidth;
    }
    Changed.insert(&F);
  }

  while (!Changed.empty()) {
    Function *Caller = Changed.pop_back_val();
    const unsigned CallerWidths = Possible.lookup(Caller);
    const WaveWidth Inherited = Widths.lookup(Caller);
    for (CallBase *Call : allOf<CallBase>(*Caller)) {
      Function *Callee = Call->getCalledFunction();
      if (!Callee || Callee->isDeclaration())
        continue;
      const unsigned Added = CallerWidths & ~Possible.lookup(Callee) &
                             (HasOwnWidth.contains(Callee) ? ~AnyWidth : ~0U);
      if (!Added)
        continue;
      Possible[Callee] |= Added;
      Widths.try_emplace(Callee, Inherited);
      Changed.insert(Callee);
    }
  }

  for (auto [F, Set] : Possible)
    if (Set == AnyWidth || !isPowerOf2_32(Set))
      Widths.erase(F);
  return Widths;
}

Expected<WaveWidth> findImageWidth(Module &M) {
  WaveWidth Image;
  const Function *Witness = nullptr;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Expected<WaveWidth> Own = ownWidth(F, /*Pinned=*/0);
    if (!Own)
      return Own.takeError();
    if (!Own->Lanes || Own->Lanes == Image.Lanes)
      continue;
    if (Witness)
      return createStringError(
          "objects disagree on the wave size: " + Twine(quoted(*Witness)) +
          " has " + Twine(Image.Lanes) + " lanes and " + quoted(F) + " has " +
          Twine(Own->Lanes) +
          "; compile all files with -mwavefrontsize64, or none");
    Witness = &F;
    Image = std::move(*Own);
  }
  return Image;
}

bool shufflesWithinHalves(const Module &M) {
  for (const Function &F : M)
    if (unsigned Generation =
            AMDGPU::getIsaVersion(attribute(F, "target-cpu")).Major)
      return Generation == 10 || Generation == 11;
  return true;
}

void setWaveFeature(Module &M, unsigned Lanes) {
  const std::string Feature = waveFeature(Lanes);
  for (Function &F : M) {
    if (F.isDeclaration() || explicitWaveFeatures(F).lookup(Feature))
      continue;
    StringRef Others = attribute(F, "target-features");
    F.addFnAttr("target-features",
                (Others + (Others.empty() ? "+" : ",+") + Feature).str());
  }
}

} // namespace xteam::lanes
