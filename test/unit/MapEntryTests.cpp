// Which map entries may take which short cut. The functions of libomptarget that
// the library calls are replaced here.

#include "Claims.h"
#include "HeldMappings.h"
#include "HostPlans.h"
#include "PinnedResults.h"
#include "Shortcuts.h"

#include <cstring>
#include <gtest/gtest.h>
#include <set>

using namespace xteam::host;

static std::set<const void *> Present;

/// Where the stand-in has the device copy of an address.
static void *copyOf(const void *Address) {
  return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(Address) + 4096);
}

static int References;

extern "C" {
void *omp_get_mapped_ptr(const void *Address, int) {
  return Present.contains(Address) ? copyOf(Address) : nullptr;
}
void __tgt_target_data_begin_mapper(const void *, int64_t, int32_t Count,
                                    void **Bases, void **, int64_t *,
                                    int64_t *Types, void **, void **) {
  for (int I = 0; I < Count; ++I)
    if (Types[I] & MapReturnAddress) {
      Bases[I] = copyOf(Bases[I]);
      ++References;
    }
}
void __tgt_target_data_end_mapper(const void *, int64_t, int32_t Count, void **,
                                  void **, int64_t *, int64_t *Types, void **,
                                  void **) {
  References -= std::count_if(
      Types, Types + Count, [](int64_t Type) { return !(Type & MapLiteral); });
}
int omp_get_default_device() { return 0; }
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

int xteam::host::countDevices() { return 2; }

namespace {

constexpr int64_t ToFrom = MapTo | MapFrom | MapKernelArgument;
constexpr int64_t MemberOfFirst = int64_t{1} << 48;

using Entry = MapEntry;

class Results : public testing::Test {
protected:
  Results() {
    Present.clear();
    Plan.AccumulatorBytes = Section.Size;
  }

  PinnedResults find(std::initializer_list<Entry> Given) {
    void *Bases[4] = {}, *Begins[4] = {};
    int64_t Sizes[4] = {}, Types[4] = {};
    uint32_t Count = 0;
    for (const Entry &Each : Given) {
      Bases[Count] = Each.Base;
      Begins[Count] = Each.Begin;
      Sizes[Count] = Each.Size;
      Types[Count] = Each.Type;
      ++Count;
    }
    Settled.emplace(KernelArguments{3, Count, Bases, Begins, Sizes, Types}, 0);
    PinnedResults Found;
    settleIdleEntries(*Settled, 0);
    Found.find(Plan, *Settled, 0);
    return Found;
  }

  bool pins(std::initializer_list<Entry> Entries) {
    return find(Entries).size() == 1;
  }

  double Array[8] = {10, 11, 12, 13, 14, 15, 16, 17};
  double *Pointer = Array;
  /// Array[2:4]
  Entry Section = {Array, Array + 2, 32, ToFrom};
  xteam::abi::KernelPlan Plan = sumPlan();
  std::optional<MapEntries> Settled;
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

TEST_F(Results, LaunchesWaitOnlyForThoseWithTheirItem) {
  // Both map an input, and then each its own element.
  std::array<void *, 2> First = {Array, Array + 4}, Second = {Array, Array + 5};
  std::array<int64_t, 2> Sizes = {32, 8}, Types = {ToFrom, ToFrom};
  auto ClaimOf = [&](int Device, std::array<void *, 2> &Begins) {
    return Claim{
        Device,
        {3, 2, Begins.data(), Begins.data(), Sizes.data(), Types.data()},
        xteam::abi::itemInArgument(1)};
  };
  EXPECT_FALSE(ClaimOf(0, First).mustWaitFor(ClaimOf(0, Second)));
  EXPECT_TRUE(ClaimOf(1, First).mustWaitFor(ClaimOf(0, First)));
  Present = {Array + 4};
  EXPECT_FALSE(ClaimOf(1, First).mustWaitFor(ClaimOf(0, First)));
  EXPECT_TRUE(ClaimOf(0, First).mustWaitFor(ClaimOf(0, First)));
}

TEST_F(Results, ThreadsShareAVariableThatHoldsMoreThanTheItem) {
  EXPECT_TRUE(pins({{Array, Array, 8, ToFrom}}));
  EXPECT_FALSE(pins({{Array, Array, 64, ToFrom}}));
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
  Plan.Arguments[0].Use = xteam::abi::ArgumentUse::ResultReadByAll;
  EXPECT_TRUE(pins({{Array, Array, 8, ToFrom}}));
  EXPECT_FALSE(pins({Section}));
}

TEST_F(Results, TheKernelSeesACopyAndTheHostGetsItBack) {
  Plan.Arguments[0] = {.Position = 1,
                       .CarriedOffset = 24,
                       .CarriedBytes = 16,
                       .FirstWord = 1,
                       .Use = xteam::abi::ArgumentUse::Result};
  PinnedResults Found = find(
      {{&Plan, &Plan, 4, ToFrom}, {&Pointer, &Pointer, 8, MapTo}, Section});
  Buffer Pinned(Buffer::Kind::PinnedHost, 0);
  MapEntries &Entries = *Settled;
  std::array<uint64_t, 3> Words = {};
  EXPECT_EQ(Found.stage(Pinned, Entries, Words),
            xteam::abi::FirstArgumentCarried);
  EXPECT_EQ(Words, (std::array<uint64_t, 3>{0, std::bit_cast<uint64_t>(13.0),
                                            std::bit_cast<uint64_t>(14.0)}));

  EXPECT_EQ(Entries[2].Type, MapLiteral | MapKernelArgument);
  auto *Copy = static_cast<double *>(Entries[2].Base);
  ASSERT_NE(Copy, Array);
  for (int I = 2; I < 6; ++I)
    Copy[I] += 100;
  Found.copyBack();
  for (int I = 0; I < 8; ++I)
    EXPECT_EQ(Array[I], 10 + I + (I >= 2 && I < 6 ? 100 : 0));
}

TEST_F(Results, MailHoldsHalfAWordInEachWord) {
  Plan.Arguments[0].CarriedOffset = 16;
  PinnedResults Found = find({Section});
  ASSERT_TRUE(Found.areAllCarried());
  Found.takeFromMail(std::array<uint64_t, 2>{0x1'00000000, 0x1'40590000});
  EXPECT_EQ(std::vector(Array + 1, Array + 4),
            (std::vector{11.0, 100.0, 13.0}));
  Present = {Array + 2};
  EXPECT_FALSE(find({Section}).areAllCarried());
}

TEST_F(Results, OnlyBarePointersIntoMappedDataBecomeLiterals) {
  Present = {Array + 2};
  Entry Bare = {Array, Array + 2, 0, MapKernelArgument};
  find({Bare, {Array, Array + 3, 0, MapKernelArgument}});
  EXPECT_EQ((*Settled)[0].Base, copyOf(Array));
  EXPECT_FALSE((*Settled)[0].isLookedUp());
  EXPECT_TRUE((*Settled)[1].isLookedUp());
  // Here the data may be present only for another thread's construct.
  find({Bare, Section});
  EXPECT_TRUE((*Settled)[0].isLookedUp());
}

TEST_F(Results, PresentDataIsHeldWhileItsAddressIsInUse) {
  find({Section});
  EXPECT_FALSE(HeldMappings::isCheap(*Settled, 0));
  Present = {Array + 2};
  find({{Array, Array + 2, 32, ToFrom | MapAlways}});
  EXPECT_FALSE(HeldMappings::isCheap(*Settled, 0));

  find({Section, {&Pointer, Array + 2, 8, MapAttach}});
  ASSERT_TRUE(HeldMappings::isCheap(*Settled, 0));
  {
    HeldMappings Held(nullptr, *Settled, 0);
    EXPECT_EQ((*Settled)[0].Base, copyOf(Array));
    EXPECT_EQ(References, 1);
  }
  EXPECT_EQ(References, 0);
}

} // namespace
