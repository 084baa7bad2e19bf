// Infinities, NaN and signed zeros come out as the program's combiner makes
// them.
// FUSED: 2
#include "../serial.hpp"

constexpr int n = 3000;
constexpr double infinity = __builtin_inf();

// The built-in initial value of a sum is +0, which would lose the sign.
#pragma omp declare reduction(keep_sign:double : omp_out += omp_in)            \
    initializer(omp_priv = -0.0)
#pragma omp declare reduction(                                                 \
        nan_wins:double : omp_out =                                            \
            omp_in != omp_in || omp_in > omp_out ? omp_in : omp_out)           \
    initializer(omp_priv = -__builtin_inf())

int main() {
  double sum = 0, low = 0, high = 0, zero = -0.0, sign = 1, skips_nan = 0;
  SAME_AS_SERIAL(
      (sum, low, high, zero, sign, skips_nan),
      (target teams distribute parallel for reduction(+ : sum)
       reduction(min : low) reduction(max : high, skips_nan)
       reduction(keep_sign : zero) reduction(* : sign)),
      for (int i = 0; i < n; ++i) {
    const double value = i == 1234 ? infinity : i;
    const double maybe_nan = i % 100 == 99 ? __builtin_nan("") : i;
    sum += value;
    low = -value < low ? -value : low;
    high = value > high ? value : high;
    zero += -0.0;
    sign *= i == 77 ? -0.0 : 1.0;
    skips_nan = maybe_nan > skips_nan ? maybe_nan : skips_nan;
      });

  double opposed = 0, poisoned = 0;
#pragma omp target teams distribute parallel for reduction(+ : opposed)        \
    reduction(nan_wins : poisoned)
  for (int i = 0; i < n; ++i) {
    opposed += i == 5 ? infinity : i == 2999 ? -infinity : 1;
    if (i == 1500)
      poisoned = __builtin_nan("");
  }
  CHECK(opposed != opposed);
  CHECK(poisoned != poisoned);
  return finish();
}
