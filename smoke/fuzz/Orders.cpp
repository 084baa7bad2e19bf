// Clauses under which one iteration runs after another, and state that passes
// between the two: in a private variable, in a reduction item or in memory.

#include "Generator.h"

namespace xteam::fuzz {

namespace {

/// Stands for an iteration's number.
constexpr char Index[] = "@index";

struct Order {
  /// Whether the iteration follows the one that is `Distance` before it.
  std::string Follows;
  long Distance = 1;
  /// Whether the two run back to back, with the same private variables.
  bool SharesVariables = true;
  /// Without a chunk size, `Follows` may be wrong this often: once in a chunk.
  std::string Exceptions = "0";

  bool isExact() const { return Exceptions == "0"; }
};

std::string limit(Random &R, const char *Clause, long Value) {
  return text(" ", Clause, "(", R.constant(Value), ")");
}

std::string chunks(Random &R, const char *Clause, const std::string &Kind,
                   long Size) {
  // A literal 1 is the common habit, and has code of its own.
  return text(" ", Clause, "(", Kind, ", ",
              Size == 1 && R.oneIn(2) ? "1" : R.constant(Size), ")");
}

/// Chunks go to the teams in turn.
Order dealToTeams(Random &R, Clauses &C) {
  const long Teams = R.between(2, 5), Chunk = R.number({1, 1, 1, 2, 40});
  C.Teams = limit(R, "num_teams", Teams);
  C.Distribute = chunks(R, "dist_schedule", "static", Chunk);
  return {text(Index, " >= ", Teams * Chunk), Teams * Chunk, Chunk == 1};
}

Order useOneTeam(Random &R, Clauses &C) {
  C.Teams = limit(R, "num_teams", 1);
  if (!R.oneIn(4))
    C.Distribute = "";
  return {text(Index, " > 0")};
}

Order orderTeams(Random &R, Clauses &C) {
  switch (R.number({0, 0, 1, 2, 2, 3})) {
  case 0:
    return useOneTeam(R, C);
  case 1: {
    const long Chunk = R.number({2, 3, 16, 50});
    C.Distribute = chunks(R, "dist_schedule", "static", Chunk);
    return {text(Index, " % ", Chunk, " > 0")};
  }
  case 2:
    return dealToTeams(R, C);
  default: {
    const long Teams = R.between(2, 7);
    C.Teams = limit(R, "num_teams", Teams);
    C.Distribute = " dist_schedule(static)";
    return {"true", 1, true, text(Teams)};
  }
  }
}

/// For `Count` worksharing loops, in which an iteration has this `Position`.
Order orderThreads(Random &R, Clauses &C, bool HasTeams,
                   const std::string &Position, const std::string &Count) {
  const auto AtMost = [&](long Threads) {
    if (HasTeams && !mentions(C.Teams, "thread_limit") && !R.oneIn(3))
      C.Teams += limit(R, "thread_limit", Threads);
    else
      C.Parallel += limit(R, "num_threads", Threads);
  };
  const long Threads = R.number({2, 3, 7, 32});
  C.Parallel = "";
  switch (R.between(0, 3)) {
  case 0:
    if (R.oneIn(4))
      C.Parallel = " if(parallel : zero)";
    else
      AtMost(1);
    return {Position + " > 0"};
  case 1: {
    const long Chunk = R.number({2, 3, 4, 10});
    C.Parallel =
        chunks(R, "schedule", R.pick({"static", "static", "dynamic"}), Chunk);
    return {text(Position, " % ", Chunk, " > 0")};
  }
  case 2:
    // With the default limit, the region gets the threads that it asks for.
    C.Teams = C.Teams.substr(0, C.Teams.find(" thread_limit"));
    C.Parallel =
        limit(R, "num_threads", Threads) + chunks(R, "schedule", "static", 1);
    return {text(Position, " >= ", Threads), Threads};
  default:
    C.Parallel = " schedule(static)";
    AtMost(Threads);
    return {"true", 1, true, text(Threads, " * ", Count)};
  }
}

/// Each chunk of a combined loop is a region with new private variables.
Order orderGrid(Random &R, Clauses &C) {
  switch (R.between(0, 5)) {
  case 0:
    C = {limit(R, "num_teams", 1), "", ""};
    if (R.oneIn(2))
      C.Teams += limit(R, "thread_limit", 1);
    else
      C.Parallel = limit(R, "num_threads", 1);
    return {text(Index, " > 0"), 1, false};
  case 1:
    C = {limit(R, "num_teams", 1), " dist_schedule(static)", ""};
    return orderThreads(R, C, true, Index, "1");
  case 2: {
    Order Dealt = dealToTeams(R, C);
    Dealt.SharesVariables = false;
    C.Parallel = R.pick({"", " schedule(static)", " schedule(static, 1)"});
    return Dealt;
  }
  case 3: {
    const long Teams = R.between(2, 7), Threads = R.number({1, 3, 32, 64});
    C = {limit(R, "num_teams", Teams) + limit(R, "thread_limit", Threads),
         " dist_schedule(static)", " schedule(static)"};
    return {"true", 1, true, text(Teams * Threads)};
  }
  default: {
    const long Chunk = R.between(30, 400);
    C.Distribute = chunks(R, "dist_schedule", "static", Chunk);
    return orderThreads(R, C, true, text(Index, " % ", Chunk),
                        text("(n / ", Chunk, " + 1)"));
  }
  }
}

std::string follows(const Order &O, const std::string &Number) {
  return text("(", replaced(O.Follows, Index, Number), ")");
}

std::string extendChain(const std::string &Follows, const std::string &At,
                        long Distance) {
  return text("chain[", At, "] = ", Follows, " ? chain[", At, " - ", Distance,
              "] + 1 : 1;\n");
}

/// Counts the iterations that do not find their predecessor's number in a
/// variable. `Sharing` are the clauses of the loop that makes it private.
std::string passInVariable(Random &R, const Order &O, const std::string &Number,
                           std::string &Sharing, Construct &Made) {
  Made.Items.push_back({"long breaks = 0;",
                        "+ : breaks",
                        "breaks",
                        "",
                        {text("serial || breaks <= launches * ", O.Exceptions)},
                        8});
  std::string State = "previous";
  if (R.oneIn(2)) {
    State = "latest";
    Made.Items.push_back(
        {"long latest = -9;", "max : latest", "latest", "", {"latest"}, 8});
  } else {
    Sharing += O.isExact() && R.oneIn(2) ? " private(previous)"
                                         : " firstprivate(previous)";
  }
  return text("breaks += ", follows(O, Number), " && ", State, " != ", Number,
              " - ", O.Distance, ";\n",
              State == "latest" && R.oneIn(2)
                  ? text("if (", Number, " > latest) ")
                  : "",
              State, " = ", Number, ";\n");
}

bool choosesMemory(Random &R, const Order &O) {
  return !O.SharesVariables || (O.isExact() && R.oneIn(2));
}

void passBetweenIterations(Random &R, const Order &O, std::string &Sharing,
                           Construct &Made) {
  Made.BodyStart =
      choosesMemory(R, O)
          ? extendChain(follows(O, "logical"), "logical", O.Distance)
          : passInVariable(R, O, "logical", Sharing, Made);
}

void passBetweenRows(Random &R, const Order &O, long Length, Construct &Made) {
  const std::string Follows = follows(O, "row");
  if (!O.isExact() || (O.SharesVariables && R.oneIn(4))) {
    Made.RowStart = passInVariable(R, O, "row", Made.With.Distribute, Made);
  } else if (!R.oneIn(3)) {
    // The row's length can be read only once its predecessor has run.
    const std::string Next = text("(row + ", O.Distance, ")");
    Made.RowStart =
        text("const int slack = zeros[links[row] * ", Follows, "];\n");
    Made.RowEnd =
        text("if ", follows(O, Next), " links[", Next, "] = row % 4;\n");
  } else if (R.oneIn(2)) {
    Made.RowStart = extendChain(Follows, "row", O.Distance);
  } else {
    Made.BodyStart = extendChain(Follows, "logical", O.Distance * Length);
  }
}

} // namespace

void relyOnOrder(Random &R, const LoopNest &Nest, size_t Outer,
                 Construct &Made) {
  Clauses &C = Made.With;
  const long Length = Nest.Loops.back().Length;
  if (Made.Form == Shape::Grid) {
    passBetweenIterations(R, orderGrid(R, C), C.Parallel, Made);
    // A thread may be alone, or a chunk may be one iteration.
    Made.MaxIterations = 3000;
  } else if (Made.Form == Shape::Team) {
    passBetweenIterations(R, orderThreads(R, C, false, Index, "1"), C.Parallel,
                          Made);
  } else if (Outer == Nest.Loops.size()) {
    passBetweenIterations(R, orderTeams(R, C), C.Distribute, Made);
  } else if (R.oneIn(4)) {
    passBetweenIterations(R,
                          orderThreads(R, C, true, text(Index, " % ", Length),
                                       text("(n / ", Length, ")")),
                          C.Parallel, Made);
  } else {
    // Most clauses of the inner region would keep the rows from being fused.
    if (!R.oneIn(4))
      C.Parallel = "";
    passBetweenRows(R, R.oneIn(3) ? useOneTeam(R, C) : orderTeams(R, C), Length,
                    Made);
  }
}

} // namespace xteam::fuzz
