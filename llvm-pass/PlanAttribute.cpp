#include "PlanAttribute.h"

#include "frontend/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/Support/CRC.h"

using namespace llvm;

namespace xteam {

static constexpr StringLiteral AttributeName = "xteam-plan";
static constexpr StringLiteral NameSeparator = "_xteam_";

static ArrayRef<uint8_t> asBytes(const abi::KernelPlan &Plan) {
  return {reinterpret_cast<const uint8_t *>(&Plan), sizeof(Plan)};
}

void attachPlan(Function &Kernel, const abi::KernelPlan &Plan) {
  Kernel.addFnAttr(AttributeName, toHex(asBytes(Plan)));
}

std::optional<abi::KernelPlan> attachedPlan(const Function &Kernel) {
  std::string Bytes;
  abi::KernelPlan Plan{};
  if (!tryGetFromHex(Kernel.getFnAttribute(AttributeName).getValueAsString(),
                     Bytes) ||
      Bytes.size() != sizeof(Plan))
    return std::nullopt;
  std::memcpy(&Plan, Bytes.data(), sizeof(Plan));
  return Plan;
}

std::string rewrittenName(StringRef Original, const abi::KernelPlan &Plan) {
  const uint32_t Checksum =
      crc32(asBytes(Plan).take_front(offsetof(abi::KernelPlan, MaxThreads)));
  return (Original + NameSeparator + utohexstr(Checksum, /*LowerCase=*/true))
      .str();
}

StringRef unitSuffix(const Function &Kernel) {
  for (StringRef Assumption : getAssumptions(Kernel))
    if (Assumption.consume_front(frontend::OwnUnit))
      return Assumption;
  return "";
}

StringRef originalName(const Function &Kernel) {
  StringRef Name = Kernel.getName();
  Name.consume_back(unitSuffix(Kernel));
  const auto Plan = attachedPlan(Kernel);
  return Plan && Plan->Shape != abi::LoopShape::Plain
             ? Name.rsplit(NameSeparator).first
             : Name;
}

} // namespace xteam
