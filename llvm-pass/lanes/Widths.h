// Works out the wave size that each function of a module runs at.

#ifndef XTEAM_LANES_WIDTHS_H
#define XTEAM_LANES_WIDTHS_H

#include "LLVM.h"

namespace xteam::lanes {

struct WaveWidth {
  /// Zero if nothing fixes the width.
  unsigned Lanes = 0;
  /// Where the width comes from, in words for a remark.
  std::string Fact;
};

using WaveWidths = DenseMap<Function *, WaveWidth>;

/// The functions that can run at one width only. A nonzero Pinned is a width
/// that the user asks for. Fails if the facts contradict each other.
Expected<WaveWidths> findWaveWidths(Module &M, unsigned Pinned);

/// The width of a linked AMDGPU image. Fails if its objects disagree.
Expected<WaveWidth> findImageWidth(Module &M);

/// Whether a shuffle of 64 lanes may stay within 32 on an image's processor.
bool shufflesWithinHalves(const Module &M);

/// Makes the AMDGPU back end compile every function of M for this width.
void setWaveFeature(Module &M, unsigned Lanes);

} // namespace xteam::lanes

#endif
