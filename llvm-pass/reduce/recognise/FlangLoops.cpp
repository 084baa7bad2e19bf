// Recognises flang's loops. Each is one runtime call, which takes the body as a
// function of the iteration number and a pointer to its variables.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace xteam {
namespace {

struct LoopCall {
  StringLiteral Name;
  Level Sharing;
  /// The chunk sizes are the operands from here to the last but one.
  unsigned FirstChunk;
};

constexpr LoopCall LoopCalls[] = {
    {"__kmpc_distribute_for_static_loop", Level::Grid, 5},
    {"__kmpc_distribute_static_loop", Level::Teams, 4},
    {"__kmpc_for_static_loop", Level::Lanes, 5},
};

enum Operand : unsigned { Body = 1, Variables = 2, TripCount = 3 };

} // namespace

Error markCallbackLoops(Function &F, Directives &Found) {
  for (const LoopCall &Kind : LoopCalls) {
    for (CallInst *Call : callsTo(F, Kind.Name)) {
      auto *Callback = dyn_cast<Function>(Call->getArgOperand(Body));
      auto *Within =
          const_cast<Region *>(Found.regionOf(Call, DominatorTree(F)));
      if (!Callback || (Kind.Sharing == Level::Teams) == (Within != nullptr))
        return refuse("its loop is not in the form that flang emits");
      if (Kind.Sharing == Level::Grid)
        Within->IsCombined = true;
      for (unsigned I = Kind.FirstChunk; I + 1 < Call->arg_size(); ++I)
        Found.HasChunks |= !PatternMatch::match(Call->getArgOperand(I),
                                                PatternMatch::m_Zero());

      IRBuilder<> B(Call);
      Value *Trips = Call->getArgOperand(TripCount);
      const WorkLoop Marked =
          createLoop(B, Kind.Sharing, B.CreateZExt(Trips, B.getInt64Ty()),
                     Trips->getType(), Within ? Within->ThreadLimit : nullptr);
      B.CreateCall(
          Callback,
          {Marked.Next, B.CreateAddrSpaceCast(Call->getArgOperand(Variables),
                                              Callback->getArg(1)->getType())});
      Call->eraseFromParent();
    }
  }
  inlineCallees(F);
  return Error::success();
}

} // namespace xteam
