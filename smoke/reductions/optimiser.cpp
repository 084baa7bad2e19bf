// Loops that LLVM's optimiser gets wrong, given clang's code as it stands.
// FUSED: 2
#include "../serial.hpp"

[[gnu::noinline]] static void add_to(int &sum, int term) { sum += term; }

int main(int one, char **) {
  // The team's copy is a global, and the callee touches only its argument.
  int sums[3] = {};
  SAME_AS_SERIAL((sums), (target teams distribute reduction(+ : sums [0:3])),
                 for (int i = 0; i < 30; ++i) for (int c = 0; c < 3; ++c)
                     add_to(sums[c], 1));

  // The lanes of a vector would update the same element.
  unsigned char counts[3] = {};
  SAME_AS_SERIAL((counts),
                 (target parallel for simd num_threads(2) schedule(static)
                      reduction(+ : counts)),
                 for (int i = 0; i < 200; ++i) counts[i * one / 7 % 3] += 1);
  return finish();
}
