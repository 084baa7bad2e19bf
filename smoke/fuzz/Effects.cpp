// What a body does besides reducing: stores, locks and inner regions.

#include "Generator.h"

namespace xteam::fuzz {

static std::string makeStore(Random &R, const std::string &Term) {
  return R.pick({
      text("out_ints[k] = ", Term, ";"),
      text("out_doubles[k] += ", Term, ";"),
      text("out_bytes[k] = ", Term, ";"),
      text("if (", Term, " > 1) out_ints[k] += 3;"),
      // `alias` may or may not be `out_ints`.
      text("out_ints[k] = ", Term,
           "; alias[k] += 5; out_doubles[k] = out_ints[k];"),
      "for (int r = 0; r < bytes[k] % 4; ++r) out_doubles[k] += ints[k + r];",
      text("if (", Term, " == 3) continue;"),
      text("{ int local[3] = {1, 2, 3}; local[bytes[k] % 3] = ", Term,
           "; out_ints[k] = local[k % 3]; }"),
      "if (k % 50 == 0) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);",
  });
}

std::string makeWaitForTeams(Random &R, const std::string &Term,
                             Construct &Around) {
  Around.WaitsForTeams = true;
  Around.MaxIterations = 600;
  // Only a team that has started can hold a lock or a ticket, so none waits for
  // one that is not resident.
  switch (R.between(0, 2)) {
  case 0:
    return text("{ int was; do {\n", pragma("atomic capture seq_cst"),
                "{ was = *lock; *lock = 1; }\n} while (was);\nguarded[0] += ",
                Term, ";\n", pragma("atomic write seq_cst"), "*lock = 0; }\n");
  case 1:
    return text("for (int was = 0; !__atomic_compare_exchange_n(lock, &was, 1, "
                "false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);) was = 0;\n"
                "guarded[0] += ",
                Term, "; __atomic_store_n(lock, 0, __ATOMIC_RELEASE);\n");
  default:
    return text("{ const int mine = __atomic_fetch_add(tickets, 1, "
                "__ATOMIC_RELAXED);\nwhile (__atomic_load_n(tickets + 1, "
                "__ATOMIC_ACQUIRE) != mine) {}\nguarded[1] += ",
                Term,
                "; __atomic_store_n(tickets + 1, mine + 1, __ATOMIC_RELEASE); "
                "}\n");
  }
}

/// A parallel region that has no worksharing loop, or whose loop never runs.
static std::string makeRegion(Random &R, const std::string &Term,
                              Construct &Around) {
  Around.HasInnerRegion = true;
  Around.MaxIterations = 1500;
  const std::string Never = R.pick({"0", "zero"});
  const std::string Store = text("out_ints[k] = ", Term, ";\n");
  const std::string Atomic = pragma("atomic write") + Store;
  const auto Loop = [&](const char *Directive, const std::string &Length) {
    return text(pragma(Directive), "for (int r = 0; r < ", Length,
                "; ++r) out_ints[k + r] = 1;\n");
  };
  const auto Region = [](const std::string &Body) {
    return text(pragma("parallel"), "{\n", Body, "}\n");
  };
  return R.pick(
      {Region(Atomic), Region(Atomic), Region(Atomic), Region(Atomic),
       Region(pragma(R.pick({"single", "masked"})) + Store),
       Region(text("if (", Never, ") {\n", Loop("for", "9"), "}\n", Atomic)),
       Loop("parallel for", Never),
       text("if (", Never, ") {\n", Loop("parallel for", "9"), "}\n"),
       text("if (", Never, ") {\n", Region(Atomic), "}\n")});
}

std::string makeSideEffects(Random &R, Construct &Around) {
  const bool TakesDirectives = !Around.IsSimd && Around.Form != Shape::Loop;
  const bool IsFlat = TakesDirectives && Around.Form == Shape::Flat;
  // A critical section excludes only the threads of one team.
  const bool HasOneTeam =
      Around.Form == Shape::Team || mentions(Around.With.Teams, "num_teams(1)");
  std::string Code;
  if (IsFlat && R.oneIn(6))
    Code = makeRegion(R, "ints[k]", Around);
  if (Around.Form == Shape::Grid && R.oneIn(40))
    Code = text("out_ints[k] += ", makeDetours(R), ";\n");
  while (R.oneIn(2)) {
    const std::string Term = text("int(", makeTerm(R), ")");
    if (IsFlat && R.oneIn(6)) {
      Code += makeWaitForTeams(R, Term, Around);
    } else if (TakesDirectives && R.oneIn(IsFlat ? 6 : 60)) {
      Code += makeRegion(R, Term, Around);
    } else if (TakesDirectives && HasOneTeam && R.oneIn(6)) {
      Code += text("if (k % 16 == 0) {\n", pragma("critical"),
                   "guarded[2] += ", Term, ";\n}\n");
    } else {
      Code += makeStore(R, Term) + "\n";
    }
  }
  return Code;
}

} // namespace xteam::fuzz
