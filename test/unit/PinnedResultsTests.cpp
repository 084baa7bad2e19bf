// Which map entries may take the short cut. The functions of libomptarget that
// it calls are replaced here.

#include "HostPlans.h"
#include "PinnedResults.h"

#include <cstring>
#include <gtest/gtest.h>
#include <set>

using namespace xteam::host;

static std::set<const void *> Present;

extern "C" {
int omp_target_is_present(const void *Address, int) {
  return Present.contains(Address);
}
void *omp_target_alloc(size_t Bytes, int) { return std::malloc(Bytes); }
void omp_target_free(void *Address, int) { std::free(Address); }
void *omp_target_memset(void *Address, int Value, size_t Bytes, int) {
  return std::memset(Address, Value, Bytes);
}
void *llvm_omp_target_alloc_host(size_t Bytes, int) {
  return std::malloc(Bytes);
}
void llvm_omp_target_free_host(void *Address, int) { std::free(Address); }
}

namespace {

constexpr int64_t ToFrom = MapTo | MapFrom | MapKernelArgument;
constexpr int64_t MemberOfFirst = int64_t{1} << 48;

struct Entry {
  void *Base, *Begin;
  int64_t Size, Type;
  void *Mapper = nullptr;
};

class Results : public testing::Test {
protected:
  Results() { Present.clear(); }

  PinnedResults find(std::initializer_list<Entry> Entries) {
    size_t Count = 0;
    for (const Entry &Each : Entries) {
      Bases[Count] = Each.Base;
      Begins[Count] = Each.Begin;
      Sizes[Count] = Each.Size;
      Types[Count] = Each.Type;
      Mappers[Count++] = Each.Mapper;
    }
    Arguments = {3,       static_cast<uint32_t>(Count),
                 Bases,   Begins,
                 Sizes,   Types,
                 nullptr, Mappers};
    return {Plan, Arguments, 0};
  }

  bool pins(std::initializer_list<Entry> Entries) {
    return find(Entries).size() == 1;
  }

  double Array[8] = {10, 11, 12, 13, 14, 15, 16, 17};
  double *Pointer = Array;
  /// Array[2:4]
  Entry Section = {Array, Array + 2, 32, ToFrom};
  xteam::abi::KernelPlan Plan = sumPlan();

  void *Bases[4] = {}, *Begins[4] = {}, *Mappers[4] = {};
  int64_t Sizes[4] = {}, Types[4] = {};
  KernelArguments Arguments;
};

TEST_F(Results, OnlyAPlainToFromMapQualifies) {
  for (int64_t Extra : {MapAlways, MapImplicit, MapClose, MapHold})
    EXPECT_TRUE(pins({{Array, Array, 8, ToFrom | Extra}})) << Extra;
  for (int64_t Changed : {MapTo, MapFrom, MapPresent, MapPrivate, MapLiteral,
                          MapPointerAndObject})
    EXPECT_FALSE(pins({{Array, Array, 8, ToFrom ^ Changed}})) << Changed;
  EXPECT_FALSE(pins({{Array, Array, 0, ToFrom}}));
  EXPECT_FALSE(pins({{Array, Array, 2 << 20, ToFrom}}));
}

TEST_F(Results, AVariableOnTheDeviceStaysThere) {
  Present = {Array + 2};
  EXPECT_FALSE(pins({Section}));
  Present = {reinterpret_cast<char *>(Array + 6) - 1};
  EXPECT_FALSE(pins({Section}));
}

TEST_F(Results, OtherEntriesMustNotReachIt) {
  EXPECT_TRUE(pins({Section, {Array, Array + 6, 16, ToFrom}}));
  EXPECT_TRUE(pins({Section, {Array, Array, 16, ToFrom}}));
  EXPECT_FALSE(pins({Section, {Array, Array + 5, 16, ToFrom}}));
  EXPECT_FALSE(pins({Section, {&Plan, &Plan, 4, MemberOfFirst | MapTo}}));
  EXPECT_FALSE(pins({Section, {&Plan, &Plan, 4, ToFrom, &Plan}}));
  EXPECT_FALSE(
      pins({Section, {Array + 3, &Plan, 4, MapTo | MapPointerAndObject}}));
}

TEST_F(Results, BarePointersMustNotFindIt) {
  for (int At = 0; At < 8; ++At)
    EXPECT_EQ(pins({Section, {Array + At, Array + At, 0, MapKernelArgument}}),
              At >= 6);
  // A value that merely looks like its address, and a lambda's reference.
  EXPECT_TRUE(pins(
      {Section, {Array + 2, Array + 2, 8, MapLiteral | MapKernelArgument}}));
  EXPECT_FALSE(
      pins({Section, {&Plan, Array + 2, 8, MapLiteral | MapPointerAndObject}}));
}

TEST_F(Results, AnAttachEntryMattersIfItsPointerIsMapped) {
  Entry Attach = {&Pointer, Array + 2, 8, MapAttach};
  EXPECT_TRUE(pins({Section, Attach}));
  EXPECT_FALSE(pins({Section, Attach, {&Pointer, &Pointer, 8, MapTo}}));
  EXPECT_FALSE(
      pins({Section, {&Pointer, Array + 2, 8, MapAttach | MapPrivate}}));
  Present = {&Pointer};
  EXPECT_FALSE(pins({Section, Attach}));
}

TEST_F(Results, WhatAllThreadsReadMustBeCarried) {
  Plan.Results[0].Use = xteam::abi::ArgumentUse::ResultReadByAll;
  EXPECT_TRUE(pins({{Array, Array, 8, ToFrom}}));
  EXPECT_FALSE(pins({Section}));
}

TEST_F(Results, TheKernelSeesACopyAndTheHostGetsItBack) {
  Plan.Results[0] = {.Argument = 1,
                     .CarriedOffset = 24,
                     .CarriedBytes = 16,
                     .FirstWord = 1,
                     .Use = xteam::abi::ArgumentUse::Result};
  PinnedResults Found = find(
      {{&Plan, &Plan, 4, ToFrom}, {&Pointer, &Pointer, 8, MapTo}, Section});
  Buffer Pinned(Buffer::Kind::PinnedHost, 0);
  MapEntries Entries(Arguments, 0);
  std::array<uint64_t, 3> Words = {};
  EXPECT_EQ(Found.stage(Pinned, Entries, Words),
            xteam::abi::FirstResultCarried);
  EXPECT_EQ(Words, (std::array<uint64_t, 3>{0, std::bit_cast<uint64_t>(13.0),
                                            std::bit_cast<uint64_t>(14.0)}));

  Entries.storeIn(Arguments);
  EXPECT_EQ(Arguments.Types[2], MapLiteral | MapKernelArgument);
  auto *Copy = static_cast<double *>(Arguments.Bases[2]);
  ASSERT_NE(Copy, Array);
  for (int I = 2; I < 6; ++I)
    Copy[I] += 100;
  Found.copyBack();
  for (int I = 0; I < 8; ++I)
    EXPECT_EQ(Array[I], 10 + I + (I >= 2 && I < 6 ? 100 : 0));
}

} // namespace
