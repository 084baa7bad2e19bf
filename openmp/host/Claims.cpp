#include "Claims.h"
#include "Runtime.h"

#include <pthread.h>
#include <utility>

namespace xteam::host {

/// The entries that may hold an item.
static std::vector<MapEntry> claimedEntries(const Claim &Made) {
  std::vector<MapEntry> Claimed;
  const MapEntries Entries(Made.Launch, 0);
  uint32_t Position = 0;
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Entry = Entries[I];
    bool IsClaimed =
        (Entry.Type & MapKernelArgument)
            ? Made.Items & abi::itemInArgument(Position++)
            : (Entry.Type & MapFrom) &&
                  (Made.Items & (abi::ItemBehindPointer | abi::ItemInGlobal));
    // The size of a literal is that of the pointer, not of its data.
    if (Entry.Type & MapLiteral)
      Entry.Size = 0;
    if (IsClaimed && !(Entry.Type & MapPrivate) && Entry.Begin)
      Claimed.push_back(Entry);
  }
  return Claimed;
}

static bool mayShareAnItem(const MapEntry &A, const MapEntry &B) {
  // A bare pointer does not say how far on its section is.
  return Range(A.Begin, A.Size).overlaps({B.Begin, B.Size}) ||
         (A.Base == B.Base && (A.Size == 0 || B.Size == 0));
}

bool Claim::mustWaitFor(const Claim &Running) const {
  bool IsSameDevice = Device == Running.Device;
  if (IsSameDevice && (Items & Running.Items & abi::ItemInGlobal))
    return true;
  const std::vector<MapEntry> Held = claimedEntries(Running);
  return std::ranges::any_of(claimedEntries(*this), [&](const MapEntry &Mine) {
    if (std::ranges::none_of(Held, [&](const MapEntry &Theirs) {
          return mayShareAnItem(Mine, Theirs);
        }))
      return false;
    // A copy that stays on one device is not the item of any other.
    return IsSameDevice || (Mine.Type & MapAlways) || Device < 0 ||
           Device >= countDevices() ||
           !omp_target_is_present(Mine.Begin, Device);
  });
}

/// Plain pthreads, which need no constructor or destructor: a launch may come
/// before the one and after the other.
struct HeldClaims {
  pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t Released = PTHREAD_COND_INITIALIZER;
  Claim *First = nullptr;

  bool blocks(const Claim &Wanted) const {
    for (const Claim *Held = First; Held; Held = Held->Next)
      if (Wanted.mustWaitFor(*Held))
        return true;
    return false;
  }
};

/// A thread holds one at most, and waits for no other while it does.
static constinit thread_local Claim OwnClaim;

} // namespace xteam::host

using namespace xteam::host;

/// A program and its shared libraries have one between them.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] constinit HeldClaims __xteam_claims;
}

/// Waits until no other thread has claimed these items. The first two arguments
/// are those of __tgt_target_kernel, which will not return before the kernel.
void __xteam_claim_items(int64_t Device, KernelArguments *Launch,
                         xteam::abi::ReducedItems Items) {
  checkArgumentsVersion(*Launch);
  // A `nowait` launch runs in a task of its own, which may as well wait.
  Launch->Flags &= ~xteam::abi::NoWaitFlag;
  Claim &Wanted = OwnClaim;
  Wanted = {Device == xteam::abi::DefaultDevice ? omp_get_default_device()
                                                : static_cast<int>(Device),
            *Launch, Items};

  pthread_mutex_lock(&__xteam_claims.Lock);
  while (__xteam_claims.blocks(Wanted))
    pthread_cond_wait(&__xteam_claims.Released, &__xteam_claims.Lock);
  Wanted.Next = std::exchange(__xteam_claims.First, &Wanted);
  pthread_mutex_unlock(&__xteam_claims.Lock);
}

void __xteam_release_items() {
  pthread_mutex_lock(&__xteam_claims.Lock);
  Claim **Link = &__xteam_claims.First;
  while (*Link != &OwnClaim)
    Link = &(*Link)->Next;
  *Link = OwnClaim.Next;
  pthread_mutex_unlock(&__xteam_claims.Lock);
  pthread_cond_broadcast(&__xteam_claims.Released);
}
