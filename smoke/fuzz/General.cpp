// The general form: one body in any loop nest, under any directives.

#include "Forms.h"

namespace xteam::fuzz {

static std::string makeBody(Random &R, const LoopNest &Nest, const Launch &Host,
                            const std::vector<Item> &Items, Construct &Around) {
  std::string Body;
  if (Nest.IsFar)
    Body +=
        text("out_ints[k] = ", makeDivision(R), " + ", makeDivision(R), ";\n");
  const auto AddSideEffects = [&] {
    if (!Host.overlaps() && !Nest.IsFar)
      Body += makeSideEffects(R, Around);
  };
  AddSideEffects();
  for (const Item &I : Items)
    Body += I.Update + "\n";
  if (Items.empty())
    Body += "out_ints[k] += ints[k];\n";
  else
    AddSideEffects();
  return Body;
}

static std::vector<Item> makeItems(Random &R, const LoopNest &Nest,
                                   const Launch &Host) {
  std::vector<Item> Items;
  for (long Count = Host.overlaps() ? R.between(1, 2)
                    : Nest.IsFar
                        ? R.between(0, 1)
                        : R.number({0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 5});
       Count; --Count)
    Items.push_back((Host.overlaps() || Nest.IsFar ? makeScalar : makeItem)(
        R, text("x", Count)));
  return Items;
}

std::string makeGeneral(Random &R, const Launch &Host, bool HasTeams,
                        Construct &Made) {
  const LoopNest Nest = makeLoopNest(R, Host);
  std::vector<Item> Items = makeItems(R, Nest, Host);
  long Bytes = 0;
  for (const Item &I : Items)
    Bytes += I.Bytes;
  Made = makeConstruct(
      R, HasTeams || Nest.IsFar ? chooseShape(R, Nest) : Shape::Team, Nest,
      Host, Bytes);
  if (Made.Form != Shape::Team)
    Made.RegionLength =
        Made.Form == Shape::Rows ? Nest.Loops.back().Length : 16;
  // A `loop` construct may hold no atomic one.
  if (Made.Form != Shape::Loop && !Nest.IsFar && R.oneIn(6)) {
    if (!R.oneIn(3))
      Items.clear();
    for (long Count = R.number({1, 1, 1, 2, 3}); Count; --Count)
      Items.push_back(makeAtomic(R, text("y", Count), Host.overlaps()));
  }

  const bool HasLast = Made.TakesLastprivate && R.oneIn(6);
  const std::string Body =
      text(Made.BodyStart, HasLast ? "last = k + ints[k];\n" : "",
           makeBody(R, Nest, Host, Items, Made));
  Made.Items.insert(Made.Items.begin(), Items.begin(), Items.end());
  // With no iteration, a lastprivate variable is undefined.
  if (HasLast)
    Made.Results.push_back("n < 750 ? 0 : last");

  const std::string Region = replaced(
      text(Made.Before, "{\n", Nest.Indices,
           "\nconst int observed = @observed;\n", Body, "}\n", Made.After),
      LastprivateMark,
      HasLast ? R.pick({"lastprivate(last)", "lastprivate(last) map(last)"})
              : "");
  return replaced(Region, SlackMark,
                  mentions(Made.RowStart, "slack") ? " + slack" : "");
}

} // namespace xteam::fuzz
