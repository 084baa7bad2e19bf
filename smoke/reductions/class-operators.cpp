// The built-in operators on classes, without a `declare reduction`.
// FUSED: 3
#include "../serial.hpp"
#include <bitset>
#include <complex>

template <class T> void complex_numbers() {
  using Complex = std::complex<T>;
  const Complex turn(0, 1);
  Complex sum(1, 2), product(3, 4), products[2] = {product, turn + T(2)};
  SAME_AS_SERIAL((sum, product, products),
                 (target teams distribute parallel for reduction(+ : sum)
                      reduction(* : product, products)),
                 for (int i = 0; i < 203; ++i) {
    sum += turn;
    product *= turn;
    products[i % 2] *= turn;
                 });
}

/// It does not convert from a number, so its constructor gives the identity.
struct Sign {
  int value = 1;
  Sign operator*(Sign other) const { return {value * other.value}; }
};

int main() {
  complex_numbers<float>();
  complex_numbers<double>();

  std::bitset<40> bits(0xFFFFFFFF0FULL);
  Sign sign;
  SAME_AS_SERIAL((bits, sign),
                 (target parallel for reduction(& : bits) reduction(* : sign)),
                 for (int i = 0; i < 33; ++i) {
    bits &= std::bitset<40>(~(1ULL << i % 3));
    sign = sign * Sign{-1};
                 });
  return finish();
}
