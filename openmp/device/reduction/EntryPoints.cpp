// The Xteam entry points. The core moves values between waves as plain words
// and pads no wave, so it needs neither `combine_lds` nor `identity`.

#include "support/Device.h"
#include "xteam/detail/grid.hpp"
#include "xteam/detail/value.hpp"
#include "xteam/entry_points.h"

using namespace xteam::detail;

namespace {

template <class T> struct CallCombiner {
  void (*Combine)(T *, T);

  XTEAM_DEVICE T operator()(T Left, T Right) const {
    Combine(&Left, Right);
    return Left;
  }
};

template <class T> using Accumulator = value_accumulator<T, CallCombiner<T>>;

/// Returns true in the thread that holds the team's value.
template <class T> XTEAM_DEVICE bool reduceTeam(Accumulator<T> &Value) {
  const place Team = thread_in_team();
  reduce_team(Value, Team, Team.size);
  return Team.rank == 0;
}

template <class T> XTEAM_DEVICE void addAtomically(T *To, T Value, int Scope) {
  // The result may be in host memory.
  [[clang::atomic(remote_memory, fine_grained_memory)]] {
    if constexpr (__is_same(T, __bf16) || __is_same(T, _Float16)) {
      // ptxas 13.0 can crash on these additions when it builds for a debugger.
      T Old = 0, New = Old + Value;
      while (!__scoped_atomic_compare_exchange(
          To, &Old, &New, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope))
        New = Old + Value;
    } else {
      __scoped_atomic_fetch_add(To, Value, __ATOMIC_RELAXED, Scope);
    }
  }
}

#define DEFINE_COMPLEX_ADD(t, T)                                               \
  XTEAM_DEVICE void addAtomically(T *To, T Value, int Scope) {                 \
    addAtomically(&__real__ * To, __real__ Value, Scope);                      \
    addAtomically(&__imag__ * To, __imag__ Value, Scope);                      \
  }
XTEAM_COMPLEX_TYPES(DEFINE_COMPLEX_ADD)

} // namespace

#pragma clang diagnostic ignored "-Wunused-parameter"

#define DEFINE_COMBINER(op, t, T, Result)                                      \
  XTEAM_INLINED void __kmpc_rfun_##op##_##t(T *left, T right) {                \
    *left = Result;                                                            \
  }                                                                            \
  XTEAM_INLINED void __kmpc_rfun_##op##_lds_##t(XTEAM_LDS T *left,             \
                                                XTEAM_LDS T *right) {          \
    T Value = *left;                                                           \
    __kmpc_rfun_##op##_##t(&Value, *right);                                    \
    *left = Value;                                                             \
  }

#define DEFINE_SUM(t, T)                                                       \
  XTEAM_INLINED void __kmpc_xteamr_##t(XTEAM_GRID_PARAMETERS(T)) {             \
    Accumulator<T> Value{value, {combine}, team_values};                       \
    reduceTeam(Value);                                                         \
    if (reduce_grid(Value, thread_in_team(), {team_in_grid().rank, num_teams}, \
                    teams_done))                                               \
      *result = Value.combine(*result, Value.value);                           \
  }                                                                            \
  XTEAM_INLINED void __kmpc_xteamr_##t##_fast_sum(XTEAM_GRID_PARAMETERS(T)) {  \
    Accumulator<T> Value{value, {combine}};                                    \
    if (reduceTeam(Value))                                                     \
      addAtomically(result, Value.value, scope);                               \
  }                                                                            \
  XTEAM_INLINED void __kmpc_iteamr_##t(XTEAM_TEAM_PARAMETERS(T)) {             \
    Accumulator<T> Value{value, {combine}};                                    \
    if (reduceTeam(Value))                                                     \
      *result = Value.value;                                                   \
  }                                                                            \
  DEFINE_COMBINER(sum, t, T, *left + right)

#define DEFINE_MIN_MAX(t, T)                                                   \
  DEFINE_COMBINER(min, t, T, right < *left ? right : *left)                    \
  DEFINE_COMBINER(max, t, T, right > *left ? right : *left)

XTEAM_REAL_TYPES(DEFINE_SUM)
XTEAM_REAL_TYPES(DEFINE_MIN_MAX)
XTEAM_COMPLEX_TYPES(DEFINE_SUM)
