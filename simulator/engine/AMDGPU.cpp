// AMDGPU's intrinsics, after LLVM's AMDGPU guide and AMD's ISA manuals. A wave
// operation has no mask: it involves the lanes that reach it together.

#include "Queries.h"

#include <cstring>

#define AMDGCN(Name) "amdgcn.llvm.amdgcn." Name

namespace xteam::sim {

SIM_QUERY_AXES(AMDGCN("workitem.id"), threadId)
SIM_QUERY_AXES(AMDGCN("workgroup.id"), teamId)
SIM_QUERY(AMDGCN("wavefrontsize"), uint32_t, grid().Lanes)
SIM_QUERY("amdgcn.__xteam_opaque_num_lanes", uint32_t, grid().Lanes)
SIM_QUERY(AMDGCN("s.memtime"), uint64_t, readClock())
SIM_QUERY(AMDGCN("s.memrealtime"), uint64_t, readClock())
SIM_QUERY("sim.llvm.readcyclecounter", uint64_t, readClock())
SIM_QUERY("sim.llvm.readsteadycounter", uint64_t, readClock())

/// The hidden kernel arguments of code object version 5.
struct ImplicitArguments {
  Dimensions Teams;
  std::array<uint16_t, 3> Threads;
  std::array<uint16_t, 3> Remainder;
  std::array<uint64_t, 5> Offsets;
  uint16_t Axes;
  std::array<uint8_t, 54> Services;
  uint32_t DynamicSharedBytes;
  std::array<uint8_t, 132> Queues;
};

/// HSA's kernel dispatch packet.
struct DispatchPacket {
  uint32_t Header;
  std::array<uint16_t, 3> Threads;
  alignas(4) Dimensions GridThreads;
  std::array<uint64_t, 5> Segments;
};

/// A host thread runs one launch at a time, so it needs one of each record.
template <class Record> static Record &recordOfLaunch() {
  [[gnu::tls_model("initial-exec")]] static thread_local Record *Own;
  if (!Own)
    Own = new (allocatePinned(sizeof(Record))) Record{};
  return *Own;
}

SIM_EXPORT(AMDGCN("implicitarg.ptr"), const void *, ()) {
  auto &Arguments = recordOfLaunch<ImplicitArguments>();
  Arguments.Teams = grid().Teams;
  std::ranges::copy(grid().Threads, Arguments.Threads.begin());
  Arguments.Axes = 3;
  Arguments.DynamicSharedBytes = grid().DynamicSharedBytes;
  return &Arguments;
}

SIM_EXPORT(AMDGCN("dispatch.ptr"), const void *, ()) {
  auto &Packet = recordOfLaunch<DispatchPacket>();
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Packet.Threads[Axis] = teamSize(Axis);
    Packet.GridThreads[Axis] = teamSize(Axis) * teamCount(Axis);
  }
  return &Packet;
}

SIM_EXPORT(AMDGCN("is.shared"), bool, (const char *Address)) {
  return isShared(Address);
}
SIM_EXPORT(AMDGCN("is.private"), bool, (const char *Address)) {
  return isPrivate(Address);
}

SIM_EXPORT(AMDGCN("mbcnt.lo"), uint32_t, (uint32_t Mask, uint32_t Base)) {
  return Base + std::popcount(Mask & lowerLanes());
}
SIM_EXPORT(AMDGCN("mbcnt.hi"), uint32_t, (uint32_t Mask, uint32_t Base)) {
  return Base + std::popcount(Mask & (lowerLanes() >> 32));
}

SIM_EXPORT(AMDGCN("endpgm"), void, ()) { exitThread(); }
SIM_EXPORT(AMDGCN("s.sleep"), void, ()) { giveWay(); }
SIM_EXPORT(AMDGCN("s.barrier"), void, ()) { meetTeam({}); }
SIM_EXPORT(AMDGCN("wave.barrier"), void, ()) { meetConverged(0); }

SIM_EXPORT(AMDGCN("ballot.i32"), uint32_t, (bool Vote)) {
  return meetConverged(Vote).Votes;
}
SIM_EXPORT(AMDGCN("ballot.i64"), uint64_t, (bool Vote)) {
  return meetConverged(Vote).Votes;
}

SIM_EXPORT(AMDGCN("ds.bpermute"), uint32_t,
           (uint32_t ByteAddress, uint32_t Value)) {
  meetConverged(Value);
  const uint32_t Span =
      std::min<uint64_t>(Current->launch().Code.ShuffleSpan, grid().Lanes);
  return readLane((Current->Lane & -Span) | (ByteAddress / 4 & (Span - 1)));
}

template <class Type> static Meeting offer(Type Value) {
  uint64_t Operand = 0;
  std::memcpy(&Operand, &Value, sizeof(Type));
  return meetConverged(Operand);
}

template <class Type> static Type take(uint32_t Lane) {
  const uint64_t Operand = readLane(Lane % grid().Lanes);
  Type Value;
  std::memcpy(&Value, &Operand, sizeof(Type));
  return Value;
}

#define LANE_READS(Suffix, Type)                                               \
  SIM_EXPORT(AMDGCN("readfirstlane." Suffix), Type, (Type Value)) {            \
    return take<Type>(firstLane(offer(Value).Lanes));                          \
  }                                                                            \
  SIM_EXPORT(AMDGCN("readlane." Suffix), Type, (Type Value, uint32_t Lane)) {  \
    offer(Value);                                                              \
    return take<Type>(Lane);                                                   \
  }                                                                            \
  SIM_EXPORT(AMDGCN("permlane64." Suffix), Type, (Type Value)) {               \
    offer(Value);                                                              \
    return take<Type>(Current->Lane ^ 32);                                     \
  }
LANE_READS("i32", uint32_t)
LANE_READS("i64", uint64_t)
LANE_READS("f32", float)
LANE_READS("f64", double)

} // namespace xteam::sim
