#include "fuse/Report.h"

#include "llvm/ADT/StringExtras.h"

namespace xteam::fuse {

std::string summarise(const Decisions &Made) {
  std::string Text;
  raw_string_ostream Out(Text);
  const LoopPlan &Loops = Made.Loops;
  if (Made.Map == Mapping::TeamPerTeam)
    Out << "fused with its own teams and threads";
  else
    Out << "fused into one loop over "
        << (hasRows(Made.Map) ? "rows, with a group of threads for each"
                              : "the grid");
  if (Loops.RunLength > 1)
    Out << ", " << Loops.RunLength << " consecutive iterations at a time";
  if (Loops.IsInterchanged)
    Out << ", with threads along the index that is contiguous in memory";
  if (Loops.Block && Loops.Block->iterations() > 1)
    Out << ", in blocks of " << Loops.Block->Rows << " x "
        << Loops.Block->Columns << " iterations";
  if (Loops.BytesInFlight != 0)
    Out << ", " << Loops.BytesInFlight << " bytes in flight";
  if (Made.Known.isObserved() && Made.Map != Mapping::TeamPerTeam)
    Out << ", one iteration at a time because it " << Made.Known.Observer;
  if (Loops.KeptSchedule != Reliance::Never)
    Out << ", in the order of its schedule"
        << (Loops.KeptSchedule == Reliance::Always
                ? ""
                : " if the program fixes the launch");
  if (Made.Known.Waits && !keepsTeams(Made.Map))
    Out << ", with teams kept apart because they may wait for each other";
  if (Made.Items.Split)
    Out << ", or several teams if rows are few";
  if (Made.StagedBytes != 0)
    Out << "; each row added in order through shared memory";
  if (Made.Known.SharedBytes != 0)
    Out << "; " << Made.Known.SharedBytes
        << " bytes of the team's variables in shared memory";
  if (Made.Items.Layout.Bytes != 0)
    Out << "; " << Made.Items.Layout.Bytes
        << " bytes reduced in one team step and one grid step";
  if (Made.AtomicTotals != 0)
    Out << "; the atomic updates of " << Made.AtomicTotals
        << (Made.AtomicTotals == 1 ? " address" : " addresses")
        << " among them";
  if (Made.Items.BinBytes != 0)
    Out << "; " << Made.Items.BinBytes << " bytes of arrays kept as bins";
  return Text;
}

template <class Enum>
static StringRef pick(Enum Value, ArrayRef<StringRef> Names) {
  return Names[static_cast<size_t>(Value)];
}

static void printOperand(raw_ostream &Out, const Value *V) {
  V->printAsOperand(Out, /*PrintType=*/false);
}

static void printChunk(raw_ostream &Out, StringRef Name, const Value *Chunk) {
  if (!Chunk)
    return;
  Out << ' ' << Name << '=';
  if (isEven(Chunk))
    Out << "even";
  else
    printOperand(Out, Chunk);
}

void printLoops(raw_ostream &Out, Function &F) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  for (const LoopNest &Nest : findLoops(F)) {
    const Loop *L = Nest.loop(LI);
    if (!L)
      continue;
    Out << "  loop: over="
        << pick(Nest.level(),
                {"grid", "teams", "lanes", "last-team", "one-thread"})
        << " extents=";
    ListSeparator Times(",");
    for (const Extent &Each : Nest.extents(*L)) {
      printOperand(Out << Times, Each.Whole);
      for (const Value *Divisor : Each.Divisors)
        printOperand(Out << '/', Divisor);
    }
    printChunk(Out, "team-chunk", Nest.schedule().OfTeams);
    printChunk(Out, "thread-chunk", Nest.schedule().OfThreads);
    Out << '\n';
  }
}

static void printFacts(raw_ostream &Out, const Facts &Known) {
  Out << "  facts: other-effects="
      << pick(Known.Effects, {"none", "writes-before-results", "any"});
  for (auto [Holds, Name] : {std::pair(Known.Writes, "writes"),
                             {Known.Waits, "waits"},
                             {Known.RepeatsLoop, "repeats-loop"},
                             {Known.RunsSeveralLoops, "runs-several-loops"},
                             {Known.CountsTeams, "counts-teams"},
                             {Known.CountsThreads, "counts-threads"},
                             {Known.HasPrivateState, "private-state"},
                             {Known.NeedsRuntimeState, "needs-runtime-state"}})
    if (Holds)
      Out << ' ' << Name;
  if (Known.isObserved())
    Out << " observer=(" << Known.Observer << ')';
  Out << '\n';
}

static StringRef nameOf(RecurKind Operator) {
  if (Operator == RecurKind::None)
    return "combiner";
  if (!RecurrenceDescriptor::isMinMaxRecurrenceKind(Operator))
    return Instruction::getOpcodeName(
        RecurrenceDescriptor::getOpcode(Operator));
  return is_contained({RecurKind::SMin, RecurKind::UMin, RecurKind::FMin},
                      Operator)
             ? "min"
             : "max";
}

void printDecisions(raw_ostream &Out, const Decisions &Made) {
  printFacts(Out, Made.Known);
  Out << "  mapping: " << nameOf(Made.Map) << '\n';
  for (const Item &Each : Made.Items.Items)
    Out << "  item: " << Each.constantCount() << " x " << *Each.Element
        << " operator=" << nameOf(Each.Operator) << " storage="
        << pick(Each.Where, {"registers", "stack", "global-bins", "shared-bins",
                             "dynamic-bins"})
        << '\n';
}

} // namespace xteam::fuse
