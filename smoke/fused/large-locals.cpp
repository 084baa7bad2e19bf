// Large local arrays that are not alive together share their place on the
// stack. Side by side, these would need more than a thread may have.

// FUSED: 2
#include "../serial.hpp"

#define FIVE(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define FORTY(...)                                                             \
  FIVE(__VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ \
           __VA_ARGS__ __VA_ARGS__)

/// Touches few elements, in a way that keeps them all.
#define STEP(x)                                                                \
  {                                                                            \
    int table[4096];                                                           \
    table[x & 4095] = x + 1;                                                   \
    table[x * 5 & 4095] = x + 7;                                               \
    x = table[x & 4095];                                                       \
  }

static int step(int x) {
  STEP(x)
  return x;
}

int main() {
  long sum = 0;
  SAME_AS_SERIAL((sum), (target teams distribute parallel for reduction(+ : sum)),
                 for (int i = 0; i < 64; ++i) {
    int x = i;
    FORTY(x = step(x);)
    sum += x;
                 });
  // Unoptimised code gives each block its own place, fused or not.
  SAME_AS_SERIAL((sum), (target teams distribute parallel for reduction(+ : sum)),
                 for (int i = 0; i < 64; ++i) {
    int x = i;
#ifdef __OPTIMIZE__
    FORTY(STEP(x))
#endif
    sum += x;
                 });
  return finish();
}
