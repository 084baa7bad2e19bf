// The Xteam entry points: reductions over a team or a grid, for device code in
// C or C++ and for compilers. They have ROCm's names and parameters, without
// the suffix for a wave size.
//
// Every thread of every team calls once, with k = team * team size + thread.
//
//   __kmpc_xteamr_<t>           combines all values into the old *result, with
//                               the same bits on every run of a launch shape
//   __kmpc_xteamr_<t>_fast_sum  ends with one atomic add for each team, at
//                               `scope`, a __MEMORY_SCOPE_* value; the order of
//                               those additions varies
//   __kmpc_iteamr_<t>           stores the value of the caller's team in
//   *result
//   __kmpc_rfun_<op>_<t>, __kmpc_rfun_<op>_lds_<t>
//                               the combiners sum, min and max
//
// `team_values` has `num_teams` slots with any content. `*teams_done` is zero
// before and after. One thread writes *result, and no barrier follows.

#ifndef XTEAM_ENTRY_POINTS_H
#define XTEAM_ENTRY_POINTS_H

#include <stdint.h>

#define XTEAM_LDS volatile __attribute__((address_space(3)))

/// Expand `X(<t>, type)` for the types that have all three combiners, and for
/// those that have only a sum.
// clang-format off
#define XTEAM_REAL_TYPES(X)                                                    \
  X(bf, __bf16) X(h, _Float16) X(f, float) X(d, double)                        \
  X(s, short) X(us, unsigned short) X(i, int) X(ui, unsigned)                  \
  X(l, long) X(ul, unsigned long)
#define XTEAM_COMPLEX_TYPES(X) X(cf, float _Complex) X(cd, double _Complex)
// clang-format on

#define XTEAM_COMBINER_PARAMETERS(T)                                           \
  void (*combine)(T *, T), void (*combine_lds)(XTEAM_LDS T *, XTEAM_LDS T *),  \
      T identity, uint64_t k
#define XTEAM_TEAM_PARAMETERS(T)                                               \
  T value, T *result, XTEAM_COMBINER_PARAMETERS(T)
#define XTEAM_GRID_PARAMETERS(T)                                               \
  T value, T *result, T *team_values, uint32_t *teams_done,                    \
      XTEAM_COMBINER_PARAMETERS(T), uint32_t num_teams, int scope

#if defined(__NVPTX__) || defined(__AMDGPU__)
#define XTEAM_ENTRY_POINT(Signature) void Signature;
#else
// A target region is compiled for the host too, where it must link but cannot
// run.
#define XTEAM_ENTRY_POINT(Signature)                                           \
  __attribute__((unused)) static inline void Signature { __builtin_trap(); }
#endif

#define XTEAM_DECLARE_COMBINER(op, t, T)                                       \
  XTEAM_ENTRY_POINT(__kmpc_rfun_##op##_##t(T *left, T right))                  \
  XTEAM_ENTRY_POINT(                                                           \
      __kmpc_rfun_##op##_lds_##t(XTEAM_LDS T *left, XTEAM_LDS T *right))
#define XTEAM_DECLARE_SUM(t, T)                                                \
  XTEAM_ENTRY_POINT(__kmpc_xteamr_##t(XTEAM_GRID_PARAMETERS(T)))               \
  XTEAM_ENTRY_POINT(__kmpc_xteamr_##t##_fast_sum(XTEAM_GRID_PARAMETERS(T)))    \
  XTEAM_ENTRY_POINT(__kmpc_iteamr_##t(XTEAM_TEAM_PARAMETERS(T)))               \
  XTEAM_DECLARE_COMBINER(sum, t, T)
#define XTEAM_DECLARE_MIN_MAX(t, T)                                            \
  XTEAM_DECLARE_COMBINER(min, t, T) XTEAM_DECLARE_COMBINER(max, t, T)

#ifdef __cplusplus
extern "C" {
#endif
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

XTEAM_REAL_TYPES(XTEAM_DECLARE_SUM)
XTEAM_REAL_TYPES(XTEAM_DECLARE_MIN_MAX)
XTEAM_COMPLEX_TYPES(XTEAM_DECLARE_SUM)

#pragma clang diagnostic pop
#ifdef __cplusplus
}
#endif

#undef XTEAM_DECLARE_MIN_MAX
#undef XTEAM_DECLARE_SUM
#undef XTEAM_DECLARE_COMBINER
#undef XTEAM_ENTRY_POINT

#endif
