// The code for one row: up to three loops, each of which may use what those
// before it found, and the serial code between them.

#include "Forms.h"

namespace xteam::fuzz {

namespace {

/// One loop over a row, as its parts are gathered.
struct Pass {
  std::string Before, Body, After;
  /// The clauses of `parallel`, and those of `for` or `simd`.
  std::string Region, Loop;
  /// What each thread runs outside the loop.
  std::string EachThread;
  long MostThreads = 1024;
};

class RowWriter {
public:
  RowWriter(Random &R, const RowLayout &Layout, const InnerLoops &Loops,
            Construct &Made)
      : R(R), Layout(Layout), Loops(Loops), Made(Made) {}

  std::string write() {
    Made.MixesTeamSizes = Loops.Count > 1;
    std::string Code = "int known = factor;\n";
    if (!Loops.MaySplit && R.oneIn(3))
      Code += total(7) + " += ints[row] + 1;\n";
    if (!Loops.MaySplit && R.oneIn(8))
      Code += updateItems();
    for (Number = 0; Number < Loops.Count; ++Number)
      Code += writePass();
    if (R.oneIn(3))
      Code += updateItems();
    return Code;
  }

private:
  std::string name(const char *Stem) const { return text(Stem, Number); }
  bool isTeamLoop() const { return Loops.How == InnerLoops::Parallel; }

  /// Updates items across the rows, in the serial code.
  std::string updateItems() {
    std::string Code = makeUpdates(R, 1, Made).Code;
    if (Code.empty()) {
      const std::string Name = text("x", Made.Items.size());
      const std::string Type = R.pick({"int", "long", "float", "double"});
      if (R.oneIn(3)) {
        addShared(Type, Name, Made);
        Code = pragma("atomic");
      } else {
        addItem(Type, "+", Name, Made);
      }
      Code += Name + " += known;\n";
    }
    Made.TeamCode += Code;
    return text("{\nconst auto k = row;\n", Code, "}\n");
  }

  void chooseThreads(Pass &P) {
    P.MostThreads = Loops.ThreadLimit;
    if (R.oneIn(isTeamLoop() ? 3 : 6)) {
      const long Threads = R.oneIn(6) ? 1 : pickThreads(R);
      P.Region += text(" num_threads(", R.constant(Threads), ")");
      P.MostThreads = std::min(P.MostThreads, Threads);
    }
    if (R.oneIn(8)) {
      const std::string Test =
          R.pick({"false", "zero", "!zero", "length > 64", "row % 2"});
      P.Region += text(" if(parallel : ", Test, ")");
      if (Test == "false" || Test == "zero")
        P.MostThreads = 1;
    }
    if (R.oneIn(6))
      P.Loop += makeSchedule(R);
  }

  /// An element of one to eight bytes, or what an earlier loop made of it.
  Item makePlainSum() {
    const std::string Sum = name("sum");
    std::string Type = R.pick({"int", "long", "float", "float", "double"});
    std::string Value =
        R.pick({"bytes", "shorts", "ints", "floats", "floats", "doubles"}) +
        "[k]";
    if (Number && R.oneIn(2)) {
      Type = R.pick({"long", "double"});
      Value = R.pick({text("(", Value, " - known) * (", Value, " - known)"),
                      "out_floats[k]", "out_shorts[k]"});
    }
    const bool IsMax = R.oneIn(4);
    Value = text(Type, "(", Value, ")");
    return {text(Type, " ", Sum, " = ", R.pick({"0", "0", "0", "known"}), ";"),
            text(IsMax ? "max" : "+", " : ", Sum),
            Sum,
            IsMax
                ? text("if (", Value, " > ", Sum, ") ", Sum, " = ", Value, ";")
                : text(Sum, " += ", Value, ";"),
            {},
            8};
  }

  void reduce(Pass &P) {
    const std::string Sum = name("sum");
    Item Own = R.oneIn(3) ? makeScalar(R, Sum) : makePlainSum();
    std::string Result = Sum;
    if (R.oneIn(10)) {
      Own.Declaration =
          text(R.pick({"int ", "float ", "double "}), Sum, "[4] = {};");
      Own.Clause = "+ : " + Sum;
      Own.Update = R.pick(
          {Sum + "[bytes[k] % 4] += ints[k];",
           text("for (int c = 0; c < 4; ++c) ", Sum, "[c] += shorts[k + c];")});
      Result =
          text("(", Sum, "[0] + 2 * ", Sum, "[1] - ", Sum, "[row % 2 + 2])");
    }
    // Two updates of one sum could leave the range that a float holds exactly.
    if (!Own.Results.empty())
      Made.limitIterations(30000);
    P.Before += Own.Declaration + "\n";
    P.Region += text(" reduction(", Own.Clause, ")");
    P.Body += Own.Update + "\n";
    // Adding zero hides the sign of a zero, which depends on the order.
    P.After += text(total(Number), R.pick({" = ", " = ", " += "}), Result,
                    " + 0.0;\n");
    if (Number + 1 < Loops.Count || R.oneIn(2))
      P.After += text("known = digit_of(", Result, ");\n");
  }

  void reduceWithAtomics(Pass &P) {
    const std::string Sum = R.oneIn(2) ? name("sum") : total(Number);
    if (Sum == name("sum")) {
      P.Before += text(R.pick({"int ", "float "}), Sum, " = 0;\n");
      P.After += text(total(Number), " = ", Sum, ";\n");
    }
    P.Body += text(pragma("atomic"), Sum, " += ints[k];\n");
    P.After += text("known = digit_of(", Sum, ");\n");
  }

  void store(Pass &P) {
    if (R.oneIn(3)) {
      // The loop overwrites the element that this reads.
      const std::string Array = R.pick({"out_floats", "out_shorts"});
      P.Before += text("if (length) known = digit_of(", Array, "[first + ",
                       R.pick({"0", "length / 2", "length - 1"}), "]);\n");
      P.Body += text(Array, "[k] = ints[k] + known;\n");
      return;
    }
    P.Body += R.pick({"out_floats[k] = floats[k] * known;\n",
                      "out_floats[k] -= known;\n",
                      "out_shorts[k] = shorts[k] - known;\n",
                      "out_doubles[k] = doubles[k] * known;\n",
                      "out_bytes[k] = bytes[k] + known;\n",
                      // Another thread may have stored this in an earlier loop.
                      "out_shorts[k] = out_floats[first + length - 1 - j];\n"});
    if (R.oneIn(4))
      P.After += text("if (length) ", total(3),
                      " += out_floats[first + length - 1] + "
                      "out_shorts[first + length / 2];\n");
  }

  /// Leaves values in the team's variables for the code that follows.
  void writeToTeam(Pass &P) {
    const std::string Type = R.pick({"short", "int", "float", "double"});
    const std::string Kept = name("kept");
    const long Length = R.number({0, 0, 3, 8, 40});
    if (Length) {
      P.Before += text(Type, " ", Kept, "[", Length, "] = {};\n");
      P.Body +=
          text("if (j < ", Length, ") ", Kept, "[j] = ints[k] + known;\n");
      TeamValue = text(Kept, "[k % ", Length, "]");
      P.After += text(total(4), " += ", Kept, "[row % ", Length, "];\n");
    } else {
      const bool IsLast = R.oneIn(2);
      P.Before += text(Type, " ", Kept, " = 1;\n");
      P.Loop += IsLast ? text(" lastprivate(", Kept, ")") : "";
      P.Body +=
          text(IsLast ? "" : "if (j == length / 2) ", Kept, " = ints[k];\n");
      // With no iteration, a lastprivate variable is undefined.
      TeamValue = Kept;
      P.After += text("if (length) ", total(4), " += ", Kept, ";\n");
    }
  }

  /// Counts the region's threads, or those that get an iteration.
  void countThreads(Pass &P) {
    Made.TellsThreadsApart = true;
    const std::string Seen = name("seen");
    if (R.oneIn(2)) {
      const bool IsFlag = R.oneIn(2);
      P.Before += text("int ", Seen, " = 0, ", name("is_new"), " = 1;\n");
      P.Region +=
          text(" reduction(+ : ", Seen, ") firstprivate(", name("is_new"), ")");
      (IsFlag ? P.Body : P.EachThread) +=
          text(Seen, " += ", name("is_new"), ", ", name("is_new"), " = 0;\n");
      P.After += text(total(5), " += ", Seen, " >= ", IsFlag ? "!!length" : "1",
                      " && ", Seen, " <= ", P.MostThreads, ";\n");
      return;
    }
    if (R.oneIn(2)) {
      P.Region += addItem("long", "+", Seen, Made);
    } else {
      addShared("long", Seen, Made);
      P.EachThread += pragma("atomic");
    }
    P.EachThread += text("++", Seen, ";\n");
    Made.Items.back().Results = {text(Seen, " >= launches * rows && ", Seen,
                                      " <= launches * rows * ", P.MostThreads)};
  }

  std::string writePass() {
    Pass P;
    if (Loops.How != InnerLoops::Simd)
      chooseThreads(P);
    if (isTeamLoop() && !Loops.MaySplit && R.oneIn(10))
      countThreads(P);
    Made.IsSimd = Loops.How == InnerLoops::Simd ||
                  (!mentions(P.Region, "seen") && R.oneIn(5));
    if (P.MostThreads == 1 && !Made.IsSimd && !R.oneIn(3))
      P.Body += "chain[k] = j ? chain[k - 1] + 1 : 1;\n";
    if (!TeamValue.empty())
      P.Body += text("out_ints[k] += ", TeamValue, ";\n");

    const bool Reduces = Number ? R.oneIn(2) : !R.oneIn(8);
    if (Reduces && R.oneIn(12))
      reduceWithAtomics(P);
    else if (Reduces)
      reduce(P);
    if (!Reduces || R.oneIn(3))
      store(P);
    if (!Loops.MaySplit && R.oneIn(8))
      writeToTeam(P);
    if (R.oneIn(Loops.MaySplit ? 4 : Loops.Count + 1)) {
      const Work More = makeWork(R, Made);
      P.Body += More.Code;
      P.Region += More.Reductions;
    }
    return P.Before + enclose(P) + P.After;
  }

  std::string enclose(const Pass &P) {
    const std::string Loop = text(Layout.openElement(R), P.Body, "}\n");
    if (Loops.How == InnerLoops::Simd)
      return pragma("simd" + P.Region + P.Loop) + Loop;
    const std::string For = Made.IsSimd ? "for simd" : "for";
    if (P.EachThread.empty())
      return pragma(text("parallel ", For, P.Region, P.Loop)) + Loop;
    return text(pragma("parallel" + P.Region), "{\n", P.EachThread,
                pragma(For + P.Loop), Loop, "}\n");
  }

  Random &R;
  const RowLayout &Layout;
  const InnerLoops &Loops;
  Construct &Made;
  /// The number of the loop that is being written.
  long Number = 0;
  /// Reads what an earlier loop left in a variable of the team.
  std::string TeamValue;
};

} // namespace

std::string makeRowBody(Random &R, const RowLayout &Layout,
                        const InnerLoops &Loops, Construct &Made) {
  return RowWriter(R, Layout, Loops, Made).write();
}

} // namespace xteam::fuzz
