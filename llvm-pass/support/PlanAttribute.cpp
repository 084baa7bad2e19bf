#include "support/PlanAttribute.h"

#include "kmpc/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/Support/CRC.h"

namespace xteam {

using abi::ArgumentPlan;
using abi::KernelPlan;

namespace {

constexpr StringLiteral PlanAttribute = "xteam-plan";
constexpr StringLiteral ItemsAttribute = "xteam-reduced-items";
constexpr StringLiteral NameSeparator = "_xteam_";

// In the order of their enums.
constexpr StringLiteral Shapes[] = {"plain", "grid", "flat", "rows",
                                    "as-written"};
constexpr StringLiteral Countings[] = {"exact", "at-most", "hidden",
                                       "not-asked"};
constexpr StringLiteral RowGroups[] = {"by-length", "one-wave", "whole-team",
                                       "wave-or-team", "few-lanes"};
constexpr StringLiteral Operations[] = {"end", "const", "var", "sext", "zext",
                                        "add", "sub",   "mul", "div",  "shl",
                                        "shr", "min",   "max"};
constexpr StringLiteral Uses[] = {"result", "result-read-by-all",
                                  "atomic-total", "bins", "input"};

constexpr std::pair<StringLiteral, uint32_t KernelPlan::*> Numbers[] = {
    {"team-bytes", &KernelPlan::TeamBytes},
    {"zeroed-bytes", &KernelPlan::ZeroedBytes},
    {"can-finish-atomically", &KernelPlan::CanFinishAtomically},
    {"signals-end", &KernelPlan::SignalsEnd},
    {"mailed-words", &KernelPlan::MailedWords},
    {"carried-words", &KernelPlan::CarriedWords},
    {"max-threads", &KernelPlan::MaxThreads},
    {"wanted-shared-bytes", &KernelPlan::WantedSharedBytes},
    {"static-shared-bytes", &KernelPlan::StaticSharedBytes},
    {"bytes-per-iteration", &KernelPlan::BytesPerIteration},
    {"work-per-iteration", &KernelPlan::WorkPerIteration},
    {"has-inner-loop", &KernelPlan::HasInnerLoop},
    {"run-length", &KernelPlan::RunLength},
    {"length-per-lane", &KernelPlan::LengthPerLane},
    {"block-iterations", &KernelPlan::BlockIterations},
    {"can-split-rows", &KernelPlan::CanSplitRows},
    {"accumulator-bytes", &KernelPlan::AccumulatorBytes},
    {"bin-bytes", &KernelPlan::BinBytes},
    {"reads-neighbours", &KernelPlan::ReadsNeighbours},
    {"variables", &KernelPlan::NumVariables},
};
constexpr std::pair<StringLiteral, abi::Formula KernelPlan::*> Formulas[] = {
    {"team-size", &KernelPlan::TeamSize},
    {"trip-count", &KernelPlan::TripCount},
    {"row-length", &KernelPlan::RowLength},
};
static_assert(sizeof(KernelPlan) ==
                  std::size(Numbers) * sizeof(uint32_t) +
                      std::size(Formulas) * sizeof(abi::Formula) +
                      sizeof(KernelPlan::Counting) +
                      sizeof(KernelPlan::Groups) + sizeof(KernelPlan::Shape) +
                      sizeof(KernelPlan::NumArguments) +
                      sizeof(KernelPlan::Arguments),
              "each field of the plan needs a name");

/// These follow an argument's use, with commas between them.
constexpr uint32_t ArgumentPlan::*ArgumentNumbers[] = {
    &ArgumentPlan::Position, &ArgumentPlan::CarriedOffset,
    &ArgumentPlan::CarriedBytes, &ArgumentPlan::FirstWord,
    &ArgumentPlan::ReadSpacing};

template <class Enum>
bool parseName(StringRef Text, ArrayRef<StringLiteral> Names, Enum &Into) {
  Into = static_cast<Enum>(find(Names, Text) - Names.begin());
  return is_contained(Names, Text);
}

bool parseArgument(StringRef Text, KernelPlan &Plan) {
  const auto Parts = to_vector(split(Text, ','));
  if (Plan.NumArguments == abi::MaxPlannedArguments ||
      Parts.size() != 1 + std::size(ArgumentNumbers))
    return false;
  ArgumentPlan &Argument = Plan.Arguments[Plan.NumArguments++];
  for (auto [Part, Field] : zip(drop_begin(Parts), ArgumentNumbers))
    if (!to_integer(Part, Argument.*Field))
      return false;
  return parseName(Parts.front(), Uses, Argument.Use);
}

/// Its steps have commas between them, and a colon before an operand.
bool parseFormula(StringRef Text, abi::Formula &Into) {
  const auto Parts = to_vector(split(Text, ','));
  return Parts.size() <= abi::MaxFormulaSteps &&
         all_of(zip(Parts, Into.Steps), [](auto Pair) {
           auto [Part, Step] = Pair;
           const auto [Name, Operand] = Part.split(':');
           return parseName(Name, Operations, Step.Does) &&
                  (Operand.empty() || to_integer(Operand, Step.Operand));
         });
}

void printFormula(raw_ostream &Out, const abi::Formula &Printed) {
  ListSeparator Comma(",");
  for (const auto [Does, Operand] : Printed.Steps) {
    if (Does == abi::Operation::End)
      return;
    Out << Comma << Operations[static_cast<size_t>(Does)];
    if (Does < abi::Operation::Add)
      Out << ':' << Operand;
  }
}

bool parseField(StringRef Text, KernelPlan &Plan) {
  const auto [Name, Value] = Text.split('=');
  if (Name == "shape")
    return parseName(Value, Shapes, Plan.Shape);
  if (Name == "team-count")
    return parseName(Value, Countings, Plan.Counting);
  if (Name == "row-groups")
    return parseName(Value, RowGroups, Plan.Groups);
  for (auto [Known, Field] : Formulas)
    if (Name == Known)
      return parseFormula(Value, Plan.*Field);
  if (Name == "argument")
    return parseArgument(Value, Plan);
  return any_of(Numbers, [&](const auto &Number) {
    return Name == Number.first && to_integer(Value, Plan.*Number.second);
  });
}

} // namespace

std::string toText(const KernelPlan &Plan) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "shape=" << Shapes[static_cast<size_t>(Plan.Shape)];
  for (auto [Name, Field] : Numbers)
    if (Plan.*Field != 0)
      Out << ' ' << Name << '=' << Plan.*Field;
  if (Plan.Counting != abi::TeamCount::Exact)
    Out << " team-count=" << Countings[static_cast<size_t>(Plan.Counting)];
  if (Plan.Groups != abi::RowGroup::ByLength)
    Out << " row-groups=" << RowGroups[static_cast<size_t>(Plan.Groups)];
  for (auto [Name, Field] : Formulas)
    if (Plan.*Field)
      printFormula(Out << ' ' << Name << '=', Plan.*Field);
  for (const ArgumentPlan &Argument :
       ArrayRef(Plan.Arguments, Plan.NumArguments)) {
    Out << " argument=" << Uses[static_cast<size_t>(Argument.Use)];
    for (auto Field : ArgumentNumbers)
      Out << ',' << Argument.*Field;
  }
  return Text;
}

void attachPlan(Function &Kernel, const KernelPlan &Plan) {
  Kernel.addFnAttr(PlanAttribute, toText(Plan));
}

std::optional<KernelPlan> attachedPlan(const Function &Kernel) {
  KernelPlan Plan{};
  if (!Kernel.hasFnAttribute(PlanAttribute) ||
      !all_of(
          split(Kernel.getFnAttribute(PlanAttribute).getValueAsString(), ' '),
          [&](StringRef Field) { return parseField(Field, Plan); }))
    return std::nullopt;
  return Plan;
}

bool isFused(const Function &Kernel) {
  const auto Plan = attachedPlan(Kernel);
  return Plan && Plan->Shape != abi::LoopShape::Plain;
}

abi::ReducedItems reducedItems(const Function &Kernel) {
  return Kernel.getFnAttributeAsParsedInteger(ItemsAttribute);
}

void addReducedItems(Function &Kernel, abi::ReducedItems Items) {
  Kernel.addFnAttr(ItemsAttribute, utostr(reducedItems(Kernel) | Items));
}

std::string fusedName(StringRef Original, const KernelPlan &Plan) {
  const uint32_t Checksum = crc32({reinterpret_cast<const uint8_t *>(&Plan),
                                   offsetof(KernelPlan, MaxThreads)});
  return (Original + NameSeparator + utohexstr(Checksum, /*LowerCase=*/true))
      .str();
}

StringRef unitSuffix(const Function &Kernel) {
  for (StringRef Assumption : getAssumptions(Kernel))
    if (Assumption.consume_front(marks::OwnUnit))
      return Assumption;
  return "";
}

StringRef originalName(const Function &Kernel) {
  StringRef Name = Kernel.getName();
  Name.consume_back(unitSuffix(Kernel));
  return isFused(Kernel) ? Name.rsplit(NameSeparator).first : Name;
}

} // namespace xteam
