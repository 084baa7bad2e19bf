// printf, assert and the `error` directive. NVIDIA's driver prints for its
// kernels. For AMD, this sends the text to the server that libomptarget runs
// for any image that has the symbol
// __llvm_rpc_client.

#include "support/Device.h"

using namespace xteam::device;

#ifdef __AMDGPU__

/// libomptarget fills this in. Of the server's ports, only the first is used,
/// by one thread at a time, which speaks as lane 0.
struct HostChannel {
  uint32_t Ports;
  /// The device owns the packet while these two bits are equal.
  uint32_t *HostBit, *DeviceBit;
  struct {
    uint64_t Lanes;
    uint32_t Request;
  } *Header;
  uint64_t *Packet;
  uint32_t Locks[128];
};

extern "C" {
[[gnu::used, gnu::retain, gnu::weak,
  gnu::visibility("protected")]] HostChannel __llvm_rpc_client;
}

static constexpr HostChannel &Channel = __llvm_rpc_client;

/// Hands the packet to the host, and waits to get it back.
static void exchange() {
  const uint32_t Bit = !loadRelaxed<SystemScope>(Channel.DeviceBit);
  releaseFence<SystemScope>();
  storeRelaxed<SystemScope>(Channel.DeviceBit, Bit);
  while (loadRelaxed<SystemScope>(Channel.HostBit) != Bit)
    pause();
  acquireFence<SystemScope>();
}

/// Sends a length, and then that many bytes.
static void send(const char *Bytes, uint64_t Length) {
  constexpr uint64_t PacketBytes = 64;
  Channel.Packet[0] = Length;
  uint64_t Filled = sizeof(Length);
  for (uint64_t I = 0; I < Length; ++I) {
    if (Filled == PacketBytes) {
      exchange();
      Filled = 0;
    }
    reinterpret_cast<char *>(Channel.Packet)[Filled++] = Bytes[I];
  }
  exchange();
}

static void sendString(const char *Text) {
  uint64_t Length = 0;
  while (Text[Length++])
    ;
  send(Text, Length);
}

static int printOnHost(const char *Format, const char *Arguments) {
  // Prints to stdout from arguments that have no padding between them.
  constexpr uint32_t PrintPacked = 'c' << 24 | 24;
  while (!replaceRelaxed<DeviceScope>(Channel.Locks, 0U, 1U))
    pause();
  acquireFence<SystemScope>();

  *Channel.Header = {1, PrintPacked};
  sendString(Format);
  // The host answers with the size of the arguments, and then asks for each
  // string among them.
  send(Arguments, Channel.Packet[0]);
  while (Channel.Packet[1])
    sendString(reinterpret_cast<const char *>(Channel.Packet[1]));
  const int Written = Channel.Packet[0];

  releaseFence<SystemScope>();
  storeRelaxed<DeviceScope>(Channel.Locks, 0U);
  return Written;
}

/// The optimiser must leave its callers alone, so that the body can be
/// replaced.
extern "C" [[gnu::used, gnu::weak]] int printf(const char *Format, ...) {
  __builtin_va_list Arguments;
  __builtin_va_start(Arguments, Format);
  int Written = 0;
  const uint64_t Lanes = __gpu_lane_mask();
  for (uint64_t Waiting = Lanes; Waiting; Waiting &= Waiting - 1) {
    if (__gpu_is_first_in_lane(Waiting))
      Written = printOnHost(Format, static_cast<const char *>(Arguments));
    xteam::detail::sync_lanes(Lanes);
  }
  __builtin_va_end(Arguments);
  return Written;
}

#else
extern "C" int printf(const char *Format, ...);
#endif

extern "C"
    [[noreturn]] void __assert_fail(const char *Condition, const char *File,
                                    uint32_t Line, const char *Function) {
#ifdef __AMDGPU__
  printf("%s:%u: %s: Assertion `%s' failed.\n", File, Line, Function,
         Condition);
#endif
  fail(Condition, File, Line, Function);
}

extern "C" void __kmpc_error(Ident *, int32_t Severity, const char *Message) {
  constexpr int32_t Warning = 1;
  Message = Message ? Message : "an 'error' directive was reached";
  if (Severity != Warning)
    __assert_fail(Message, "OpenMP", 0, "error");
  printf("OpenMP warning: %s\n", Message);
}
