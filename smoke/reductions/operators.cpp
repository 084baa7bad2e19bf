// Every built-in operator on every arithmetic type. The values are small enough
// that every order of combination gives the same bits.
// FUSED: 16
#include "../serial.hpp"

constexpr int n = 700;

template <class T> void integers() {
  T sum = 3, difference = 5, product = 3, all_bits = -1, any_bits = 64;
  T parity = 9, all = 1, any = 0, low = 120, high = 0;
  SAME_AS_SERIAL(
      (sum, difference, product, all_bits, any_bits, parity, all, any, low, high),
      (target teams distribute parallel for reduction(+ : sum)
       reduction(- : difference) reduction(* : product) reduction(& : all_bits)
       reduction(| : any_bits) reduction(^ : parity) reduction(&& : all)
       reduction(|| : any) reduction(min : low) reduction(max : high)),
      for (int i = 0; i < n; ++i) {
    // The top byte of a wide type takes part.
    T wide = i % 101;
    wide = wide << (8 * sizeof(T) - 8) | i % 7;
    sum += T(i % 9);
    difference -= T(i % 5);
    product *= T(i % 233 == 7 ? 3 : 1);
    all_bits &= T(i % 300 == 1 ? ~wide : ~0);
    any_bits |= T(i % 300 == 2 ? wide : 0);
    parity ^= wide;
    all = all && i != 650;
    any = any || i == 333;
    low = T(~wide) < low ? T(~wide) : low;
    high = wide > high ? wide : high;
      });
}

void booleans() {
  bool all = true, still_all = true, any = false, still_none = false;
  bool parity = false, sum = false, product = true, low = true, high = false;
  SAME_AS_SERIAL(
      (all, still_all, any, still_none, parity, sum, product, low, high),
      (target teams distribute parallel for reduction(&& : all, still_all)
       reduction(|| : any) reduction(| : still_none) reduction(^ : parity)
       reduction(+ : sum) reduction(* : product) reduction(min : low)
       reduction(max : high)),
      for (int i = 0; i < n; ++i) {
    all = all && i != 77;
    still_all = still_all && i < n;
    any = any || i == 699;
    still_none |= i < 0;
    parity ^= i % 100 == 0;
    sum += i % 2;
    product *= i != 400;
    low = i == 31 ? false : low;
    high = i == 64 ? true : high;
      });
}

template <class T> void reals() {
  T sum = 3, difference = 5, product = 3, all = 1, any = 0, low = 99,
    high = -99;
  SAME_AS_SERIAL(
      (sum, difference, product, all, any, low, high),
      (target teams distribute parallel for reduction(+ : sum)
       reduction(- : difference) reduction(* : product) reduction(&& : all)
       reduction(|| : any) reduction(min : low) reduction(max : high)),
      for (int i = 0; i < n; ++i) {
    const T value = T(float(i % 61 + 5));
    sum += T(float(i % 4 == 0));
    difference -= T(float(i % 7 == 0));
    product *= T(i % 150 == 7 ? -2.0F : 1.0F);
    all = T(float(all && i != 650));
    any = T(float(any || i == 333));
    low = value < low ? value : low;
    high = -value > high ? -value : high;
      });
}

template <class T> void complex_numbers() {
  T sum = {1, 2}, difference = {3, 4}, product = {2, 1};
  SAME_AS_SERIAL(
      (sum, difference, product),
      (target teams distribute parallel for reduction(+ : sum)
       reduction(- : difference) reduction(* : product)),
      for (int i = 0; i < n; ++i) {
    sum += T{float(i % 5), float(-i % 3)};
    difference -= T{float(i % 2), 1};
    product *= T{1, float(i % 150 == 7)};
      });
}

int main() {
  booleans();
  integers<signed char>();
  integers<unsigned char>();
  integers<short>();
  integers<unsigned short>();
  integers<int>();
  integers<unsigned>();
  integers<long>();
  integers<unsigned long>();
  integers<__int128>();
  reals<_Float16>();
  reals<__bf16>();
  reals<float>();
  reals<double>();
  complex_numbers<float _Complex>();
  complex_numbers<double _Complex>();
  return finish();
}
