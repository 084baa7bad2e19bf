// CUDA written in OpenMP: a parallel region in each team, which divides the
// work by its threads' and teams' numbers. No result depends on the number of
// threads, so the twin runs each team with one.

#include "Forms.h"

namespace xteam::fuzz {

namespace {

class BlockWriter {
public:
  BlockWriter(Random &R, Construct &Made)
      : R(R), Made(Made),
        Size(R.oneIn(2) ? R.number({32, 64, 128, 256}) : pickThreads(R)),
        NamesThreads(R.oneIn(2)), KnowsSize(NamesThreads && R.oneIn(2)) {}

  std::string write() {
    Made.Setup += text("const int blocks = least(",
                       R.oneIn(3) ? text("n / ", Size, " + 1")
                                  : R.constant(R.number({1, 2, 3, 7, 20})),
                       ", least(40, ", RegionsMark,
                       ")), chunk = (n + blocks - 1) / blocks;\n");
    Made.Setup += text("const int block_size = ", R.constant(Size), ";\n");
    Made.TellsThreadsApart = true;
    for (long Count = R.number({1, 1, 2, 3}); Count; --Count, ++Number)
      addPhase();
    if (R.oneIn(3))
      R.oneIn(2) ? distributeBefore() : distributeAfter();

    // A generic kernel's main thread takes a wave out of the limit.
    const std::string Limit = R.constant(KnowsSize ? Size + 64 : Size);
    const std::string Threads = R.oneIn(4) ? R.constant(Size) : "block_size";
    return text(
        openTeams(R, text(" num_teams(blocks) thread_limit(", Limit, ")"), "",
                  ""),
        TwinMark, "for (int team = 0; team < blocks; ++team)\n{\n", Before,
        pragma(text("parallel",
                    NamesThreads ? text(" num_threads(", Threads, ")") : "",
                    Reductions)),
        "{\n", defineNumbers(), Region, "}\n", After, "}\n");
  }

private:
  std::string name(const char *Stem) const { return text(Stem, Number); }
  std::string pickType() { return R.pick({"int", "long", "float", "double"}); }
  std::string term() { return text("int(", makeTerm(R), ")"); }
  static std::string barrier() { return pragma("barrier"); }

  std::string defineNumbers() {
    return text(KernelMark,
                "const int thread = omp_get_thread_num(), threads = ",
                KnowsSize ? text(Size) : "omp_get_num_threads()",
                ", team = omp_get_team_num(), teams = ",
                R.pick({"omp_get_num_teams()", "blocks"}), ";\n", TwinMark,
                "const int thread = 0, threads = 1, teams = blocks;\n");
  }

  /// A loop over all elements, of which a team takes a chunk or every so many.
  std::string openElement(bool ByChunks) {
    const std::string Type = pickCounterType(R);
    return text("for (", Type, " i = ",
                ByChunks ? text("team * chunk + thread; i < ", Type,
                                "(least(n, (team + 1) * chunk)); i += threads")
                         : text("team * threads + thread; i < ", Type,
                                "(n); i += teams * threads"),
                ") {\nconst auto k = i;\n");
  }

  /// Gives each position `c` below `Size` to a thread.
  std::string openSlot() {
    const std::string Index =
        text("const int i = team * ", Size, " + c, k = i;\n");
    const std::string Loop =
        text("for (int c = thread; c < ", Size, "; c += threads) {\n");
    if (!KnowsSize)
      return Loop + Index;
    return text(KernelMark, "{ const int c = thread;\n", TwinMark, Loop, Index);
  }

  /// One thread runs this, and the others may pass it.
  std::string once(const std::string &Code) {
    return text(R.pick({"if (thread == 0)\n", pragma("master"),
                        pragma("masked"), pragma("masked filter(threads - 1)"),
                        pragma("single"), pragma("single nowait")}),
                "{\n", Code, "}\n");
  }

  std::string addAtomically(const std::string &Type, const std::string &Value) {
    const std::string Name = text("x", Made.Items.size());
    addShared(Type, Name, Made);
    return text(pragma("atomic"), Name, " += ", Value, ";\n");
  }

  void strideWithItems() {
    // Two loops might give one element to different teams.
    const Work Done = HasEffects ? makeUpdates(R, 2, Made) : makeWork(R, Made);
    HasEffects = true;
    Reductions += Done.Reductions + addItem(pickType(), "+", name("sum"), Made);
    Region += openElement(R.oneIn(4));
    Region += text(name("sum"), " += ", term(), ";\n", Done.Code, "}\n");
  }

  /// Leaves each thread's sum in a variable, and returns its name.
  std::string sumInThread(const std::string &Type, bool ByChunks) {
    Region += text(Type, " ", name("own"), " = 0;\n", openElement(ByChunks));
    Region += text(name("own"), " += ", term(), ";\n}\n");
    return name("own");
  }

  void sumInTree() {
    const std::string Type = pickType(), Tree = name("tree");
    const bool StoresTotal = R.oneIn(2);
    const std::string Own = sumInThread(Type, StoresTotal);
    Before += text(Type, " ", Tree, "[", Size, "];\n");
    long Half = 1;
    while (2 * Half < Size)
      Half *= 2;
    const bool Halves = !R.oneIn(3);
    Region += text(
        Tree, "[thread] = ", Own, ";\n", barrier(),
        Halves ? text("for (int d = ", Half, "; d; d /= 2) {\nif (thread < d")
               : "for (int d = 1; d < threads; d *= 2) {\nif (thread % (2 * d) "
                 "== 0",
        " && thread + d < threads) ", Tree, "[thread] += ", Tree,
        "[thread + d];\n", barrier(), "}\n");
    Region +=
        once(StoresTotal ? text(total(Number, "team"), " = ", Tree, "[0];\n")
                         : addAtomically(Type, Tree + "[0]"));
  }

  /// Threads read what others have put into an array of the team.
  void exchange() {
    const std::string Tile = name("tile");
    Before += text(R.pick({"short", "int", "float", "double"}), " ", Tile, "[",
                   Size, "];\n");
    Region += text(openSlot(), Tile, "[c] = ", term(), ";\n}\n", barrier(),
                   openSlot(), "out_floats[k] += ", Tile, "[",
                   R.pick({text(Size - 1, " - c"), text("(c + 1) % ", Size)}),
                   "];\n}\n");
  }

  /// A worksharing loop, whose sum one thread hands to all.
  void shareLoop() {
    const std::string Sum = name("sum"), Digit = name("digit");
    Before += text(pickType(), " ", Sum, " = 0; int ", Digit, ";\n");
    Region += pragma(text("for reduction(+ : ", Sum, ")",
                          R.oneIn(4) ? makeSchedule(R) : ""));
    Region += text("for (int i = team * chunk; i < int(least(n, (team + 1) * "
                   "chunk)); ++i) {\nconst int k = i;\n",
                   Sum, " += ", term(), ";\n}\n");
    Region += once(text(Digit, " = digit_of(", Sum, ");\n")) + barrier();
    Region += text(openSlot(), "out_shorts[k] += ", Digit, ";\n}\n");
    if (R.oneIn(2))
      After +=
          text(KernelMark, "{ const int team = omp_get_team_num();\n", TwinMark,
               "{\n", total(Number, "team"), " = ", Sum, "; }\n");
  }

  void addPhase() {
    switch (R.between(0, 8)) {
    case 0:
    case 1:
      return strideWithItems();
    case 2:
    case 3: {
      const std::string Type = pickType();
      const std::string Own = sumInThread(Type, R.oneIn(4));
      Region += addAtomically(Type, Own);
      return;
    }
    case 4:
    case 5:
      return sumInTree();
    case 6:
      return exchange();
    case 7:
      return shareLoop();
    default:
      Region += text(openSlot(), "out_shorts[k] += ", term(), ";\n}\n");
    }
  }

  /// The twin's first team runs all of it.
  std::string distribute(const std::string &Reduction,
                         const std::string &Body) {
    const bool IsParallel = !R.oneIn(3);
    const Work Done = makeUpdates(R, 1, Made);
    Made.MixesTeamSizes = IsParallel;
    if (!IsParallel)
      Made.TeamCode += Body + Done.Code;
    return text(TwinMark, "if (team == 0)\n",
                pragma(IsParallel ? "distribute parallel for" + Reduction +
                                        Done.Reductions
                                  : "distribute"),
                "for (int i = 0; i < int(n); ++i) {\nconst int k = i;\n", Body,
                Done.Code, "}\n");
  }

  /// The region hands on what its team has gathered.
  void distributeBefore() {
    const std::string Body = text("gathered += ", term(), ";\n");
    Before +=
        "long gathered = 0;\n" + distribute(" reduction(+ : gathered)", Body);
    Region += once(addAtomically("long", "gathered"));
  }

  /// The region fills a table for the loop.
  void distributeAfter() {
    Before += "int lookup[16];\n";
    Region +=
        "for (int c = thread; c < 16; c += threads) lookup[c] = ints[c];\n";
    After += distribute("", "chain[k] += lookup[bytes[k] % 16];\n");
  }

  Random &R;
  Construct &Made;
  /// The most threads that the region can have.
  const long Size;
  /// Whether the region asks for that many threads, and takes them for granted.
  const bool NamesThreads, KnowsSize;
  /// The number of the phase that is being written.
  long Number = 0;
  bool HasEffects = false;
  /// The team's code around the region, and the region's code and clauses.
  std::string Before, After, Region, Reductions;
};

} // namespace

std::string makeBlock(Random &R, Construct &Made) {
  Made.Form = Shape::Rows;
  return BlockWriter(R, Made).write();
}

} // namespace xteam::fuzz
