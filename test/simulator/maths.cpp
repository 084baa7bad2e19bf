// Every function of <cmath> reaches the C library's, in both precisions.

// RUN: %cxx_sim --offload-arch=sm_90 -O1 %s -o %t && %t
// RUN: %cxx_sim --offload-arch=gfx90a -O1 %s -o %t && %t

#include <cmath>
#include <cstdio>

// clang-format off
#define CALLS(X)                                                               \
  X(acos(A)) X(acosh(B)) X(asin(A)) X(asinh(A)) X(atan(A)) X(atan2(A, B))      \
  X(atanh(A)) X(cbrt(B)) X(ceil(B)) X(copysign(A, -B)) X(cos(A)) X(cosh(A))    \
  X(erf(A)) X(erfc(A)) X(exp(A)) X(exp2(A)) X(expm1(A)) X(fabs(-A))            \
  X(fdim(B, A)) X(floor(B)) X(fma(A, B, A)) X(fmax(A, B)) X(fmin(A, B))        \
  X(fmod(B, A)) X(frexp(B, &Whole)) X(hypot(A, B)) X(ilogb(B)) X(isfinite(A))  \
  X(isinf(A)) X(isnan(A)) X(ldexp(A, 3)) X(lgamma(B)) X(llrint(B))             \
  X(llround(B)) X(log(B)) X(log10(B)) X(log1p(B)) X(log2(B)) X(logb(B))        \
  X(lrint(B)) X(lround(B)) X(modf(B, &Part)) X(nearbyint(B))                   \
  X(nextafter(A, B)) X(pow(A, B)) X(pow(A, 3)) X(remainder(B, A))              \
  X(remquo(B, A, &Whole)) X(rint(B)) X(round(B)) X(scalbln(A, 3))              \
  X(scalbn(A, 3)) X(signbit(-A)) X(sin(A)) X(sinh(A)) X(sqrt(B)) X(tan(A))     \
  X(tanh(A)) X(tgamma(B)) X(trunc(B))
// clang-format on

#define NAME(Call) #Call,
static const char *const Names[] = {CALLS(NAME)};
constexpr int Count = sizeof(Names) / sizeof(*Names);

template <class Real> static void evaluate(Real A, Real B, Real *Results) {
#define STORE(Call)                                                            \
  {                                                                            \
    int Whole = 0;                                                             \
    Real Part = 0;                                                             \
    const Real Value = std::Call;                                              \
    *Results++ = Value + Whole + 2 * Part;                                     \
  }
  CALLS(STORE)
}

template <class Real> static int countWrong(Real A, Real B) {
  Real OnHost[Count], OnDevice[Count];
  evaluate(A, B, OnHost);
#pragma omp target map(from : OnDevice)
  evaluate(A, B, OnDevice);
  int Wrong = 0;
  for (int I = 0; I < Count; ++I)
    if (!(std::fabs(OnHost[I] - OnDevice[I]) <= 1e-6 * std::fabs(OnHost[I]))) {
      std::printf("%s: %a, not %a\n", Names[I], OnDevice[I], OnHost[I]);
      ++Wrong;
    }
  return Wrong;
}

int main() { return countWrong(0.375F, 2.75F) + countWrong(0.375, 2.75); }
