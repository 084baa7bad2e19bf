// libomp aborts when a team on the host creates a task outside any parallel
// region, as `target nowait` in a `distribute` loop does, unless the team has
// one thread. OpenMP lets a team have fewer threads than it asks for.

#include "kmpc/Tasks.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"

void xteam::workarounds::limitTeamsWithTasks(llvm::Module &M) {
  for (const kmpc::TeamsFork Fork : kmpc::TeamsFork::in(M))
    if (Fork.region() && any_of(findCalled(Fork.region()), [](Function *F) {
          return !kmpc::TaskAllocation::in(*F).empty();
        })) {
      Fork.setThreadLimit(1);
    }
}
