// Stops the program at a fault, and says where it happened.

#include "Queries.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace xteam::sim {

void fail(const std::string &Message) {
  std::fflush(stdout);
  std::fprintf(stderr, "xteam-sim: error: %s\n", Message.c_str());
  // libomptarget, too, aborts when a kernel fails.
  std::abort();
}

static std::string locate(const Team &T) {
  return std::string("kernel ") + T.Parent->Code.Name + ", team " +
         std::to_string(T.Rank);
}

void fault(const Kernel &Code, const std::string &Message) {
  fail(std::string("kernel ") + Code.Name + ": " + Message);
}

void fault(const Team &T, const std::string &Message) {
  fail(locate(T) + ": " + Message);
}

void fault(const Thread &T, const std::string &Message) {
  fail(locate(T.team()) + ", thread " + std::to_string(T.Rank) + ": " +
       Message);
}

std::string toHex(const void *Address) {
  std::array<char, 24> Text;
  std::snprintf(Text.data(), Text.size(), "%p", Address);
  return Text.data();
}

static std::string describeBadAccess(const Thread &T, const void *Address) {
  const uint64_t Offset = reinterpret_cast<uintptr_t>(Address) -
                          reinterpret_cast<uintptr_t>(T.Shared);
  const SharedVariable *Variable = T.launch().Memory.variableNear(Offset);
  if (!Variable)
    return "invalid memory access at " + toHex(Address);
  return "shared memory overrun: byte " +
         std::to_string(Offset -
                        sharedOffset(Variable->Slot, Variable->Bytes)) +
         " of " + Variable->Name + ", which has " +
         std::to_string(Variable->Bytes);
}

static std::array<struct sigaction, NSIG> HostActions;

static void onSignal(int Signal, siginfo_t *Info, void *) {
  if (!Current) {
    if (Info->si_code > 0 && blockNear(Info->si_addr))
      fail("host code follows a device pointer: " + toHex(Info->si_addr) +
           " is in the memory of a device");
    // Hand the signal to whoever had it before.
    sigaction(Signal, &HostActions[Signal], nullptr);
    if (Info->si_code <= 0)
      raise(Signal);
    return;
  }
  fault(*Current, Signal == SIGFPE
                      ? "integer division by zero, or overflow in a division"
                      : describeBadAccess(*Current, Info->si_addr));
}

void catchSignals() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    struct sigaction Action = {};
    Action.sa_sigaction = onSignal;
    Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int Signal : {SIGSEGV, SIGBUS, SIGFPE})
      sigaction(Signal, &Action, &HostActions[Signal]);
  });
}

SIM_EXPORT("sim.llvm.trap", void, ()) { fault(*Current, "trap"); }
SIM_EXPORT("sim.llvm.debugtrap", void, ()) { fault(*Current, "trap"); }
SIM_EXPORT("sim.llvm.ubsantrap", void, (uint8_t)) { fault(*Current, "trap"); }

SIM_EXPORT("sim.unreachable", void, ()) {
  fault(*Current, "reached code that the compiler took to be unreachable");
}

SIM_EXPORT("sim.check_alignment", void,
           (const void *Address, uint64_t Alignment)) {
  if (reinterpret_cast<uintptr_t>(Address) & (Alignment - 1))
    fault(*Current, "misaligned address " + toHex(Address) +
                        " in an access that needs an alignment of " +
                        std::to_string(Alignment));
}

} // namespace xteam::sim
