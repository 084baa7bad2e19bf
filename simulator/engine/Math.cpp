// The functions of NVIDIA's libdevice and AMD's OCML that the C library has in
// another form or not at all. link/ sends the others to the C library.

#include "Machine.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#define NV(Name, Result, Parameters, Value)                                    \
  SIM_EXPORT("nvptx64.__nv_" Name, Result, Parameters) { return Value; }
#define OCML(Name, Result, Parameters, Value)                                  \
  SIM_EXPORT("amdgcn.__ocml_" Name, Result, Parameters) { return Value; }

/// A function that both vendors have, in both precisions.
#define BOTH(Name, Parameters, Value)                                          \
  NV(Name "f", float, Parameters(float), Value)                                \
  NV(Name, double, Parameters(double), Value)                                  \
  OCML(Name "_f32", float, Parameters(float), Value)                           \
  OCML(Name "_f64", double, Parameters(double), Value)
#define UNARY(Real) (Real X)
#define BINARY(Real) (Real X, Real Y)

#define CLASSIFY(NVFloat, NVDouble, Name)                                      \
  NV(NVFloat, int, (float X), std::Name(X))                                    \
  NV(NVDouble, int, (double X), std::Name(X))                                  \
  OCML(#Name "_f32", int, (float X), std::Name(X))                             \
  OCML(#Name "_f64", int, (double X), std::Name(X))

#define OCML_FORMS(Suffix, Real)                                               \
  OCML("sincos" Suffix, Real, (Real X, Real * Cos),                            \
       (*Cos = std::cos(X), std::sin(X)))                                      \
  OCML("pown" Suffix, Real, (Real X, int N), std::pow(X, N))                   \
  OCML("native_sqrt" Suffix, Real, (Real X), std::sqrt(X))                     \
  OCML("native_sin" Suffix, Real, (Real X), std::sin(X))                       \
  OCML("native_cos" Suffix, Real, (Real X), std::cos(X))

#define NV_INTEGERS(Prefix, Integer)                                           \
  NV(Prefix "min", Integer, (Integer X, Integer Y), std::min(X, Y))            \
  NV(Prefix "max", Integer, (Integer X, Integer Y), std::max(X, Y))

namespace xteam::sim {

static constexpr long double Pi = std::numbers::pi_v<long double>;

/// Exact at whole numbers, unlike sin(Pi * X).
static long double sinPi(long double X) {
  const long double Nearest = std::round(X);
  const long double Sine = std::sin(Pi * (X - Nearest));
  return std::fmod(Nearest, 2) == 0 ? Sine : 0 - Sine;
}

BOTH("rsqrt", UNARY, 1 / std::sqrt(static_cast<long double>(X)))
BOTH("rcbrt", UNARY, 1 / std::cbrt(static_cast<long double>(X)))
BOTH("rhypot", BINARY, 1 / std::hypot(static_cast<long double>(X), Y))
BOTH("sinpi", UNARY, sinPi(X))
BOTH("cospi", UNARY, sinPi(std::fmod(X, 2) + 0.5L))

CLASSIFY("isnanf", "isnand", isnan)
CLASSIFY("isinff", "isinfd", isinf)
CLASSIFY("finitef", "isfinited", isfinite)
CLASSIFY("signbitf", "signbitd", signbit)

OCML_FORMS("_f32", float)
OCML_FORMS("_f64", double)

NV_INTEGERS("", int32_t)
NV_INTEGERS("u", uint32_t)
NV_INTEGERS("ll", int64_t)
NV_INTEGERS("ull", uint64_t)
NV("powif", float, (float X, int N), std::pow(X, N))
NV("powi", double, (double X, int N), std::pow(X, N))
NV("float2int_rn", int32_t, (float X), std::lrint(X))
NV("float2ll_rn", int64_t, (float X), std::llrint(X))
NV("fast_fdividef", float, (float X, float Y), X / Y)

// AMD's approximate instructions, which its headers use for fast maths.
#define APPROXIMATE(Name, Value)                                               \
  SIM_EXPORT("amdgcn.llvm.amdgcn." Name ".f32", float, (float X)) {            \
    return Value;                                                              \
  }
APPROXIMATE("exp2", std::exp2(X))
APPROXIMATE("log", std::log2(X))
APPROXIMATE("rcp", 1 / X)
APPROXIMATE("rsq", 1 / std::sqrt(X))

/// Rounds to nearest, ties to even. The result goes in a float's low half.
static float toBFloat(uint32_t Bits, bool IsNaN) {
  return std::bit_cast<float>(IsNaN ? Bits >> 16 | 0x40
                                    : (Bits + 0x7FFF + (Bits >> 16 & 1)) >> 16);
}

// x86 code calls these two, which libgcc has only from version 13 on.

SIM_EXPORT("__truncsfbf2", float, (float X)) {
  return toBFloat(std::bit_cast<uint32_t>(X), std::isnan(X));
}

SIM_EXPORT("__truncdfbf2", float, (double X)) {
  // Rounding to odd first keeps the second rounding right.
  const float Near = static_cast<float>(X);
  const uint32_t Truncated =
      std::bit_cast<uint32_t>(Near) - (std::abs(Near) > std::abs(X));
  return toBFloat(Truncated | (Near != X), std::isnan(X));
}

} // namespace xteam::sim
