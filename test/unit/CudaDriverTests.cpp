// A card that is not recognised runs without its table and without polling.

#include "CudaDriver.h"

#include <gtest/gtest.h>

using namespace xteam::host::cuda;

static constexpr Uuid Plain = {0xa1, 2,  3,  4,  5,  6,  7,  8,
                               9,    10, 11, 12, 13, 14, 15, 16};
static constexpr Uuid WithZero = {0xa1, 2,  0,  4,  5,  6,  7,  8,
                                  9,    10, 11, 12, 13, 14, 15, 16};

TEST(Uuid, MatchesInFull) {
  EXPECT_TRUE(spellsUuid("CUDA-a102030405060708090a0b0c0d0e0f10", Plain));
  EXPECT_TRUE(spellsUuid("CUDA-a102000405060708090a0b0c0d0e0f10", WithZero));
}

TEST(Uuid, MatchesAsACString) {
  EXPECT_TRUE(spellsUuid("CUDA-a102", WithZero));
  EXPECT_TRUE(spellsUuid("CUDA-a102030405060708090a0b0c0d0e0f107f55", Plain));
}

TEST(Uuid, TellsCardsApart) {
  EXPECT_FALSE(spellsUuid("CUDA-a102", Plain));
  EXPECT_FALSE(spellsUuid("CUDA-a102030405060708090a0b0c0d0e0f10", WithZero));
  EXPECT_FALSE(spellsUuid("AMDGPU-GPU-a102030405060708", Plain));
}
