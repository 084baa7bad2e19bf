// A serial floating-point sum in each row keeps its bits, though several lanes
// load its terms. The products here are exact, so fusing them changes nothing.
// FUSED: 7
#include "../smoke.h"

#include <string.h>

enum { Rows = 37, Pitch = 700, N = Rows * Pitch };
static float x[N], y[N], weights[Pitch], got[Rows];

/// Compares each row's result on the device with the same code on the host.
template <class Sum> static void check(const char *what, int threads, Sum sum) {
  OMP(target teams distribute parallel for thread_limit(threads)
          map(to : x, weights) firstprivate(sum))
  for (int row = 0; row < Rows; ++row)
    got[row] = sum(&x[row * Pitch], weights, row);
  for (int row = 0; row < Rows; ++row) {
    const float want = sum(&x[row * Pitch], weights, row);
    unsigned left, right;
    memcpy(&left, &got[row], sizeof left);
    memcpy(&right, &want, sizeof right);
    CHECK_THAT(left == right, "%s: row %d is %a, not %a", what, row, got[row],
               want);
  }
}

static void sums(int length, int threads) {
  check("a sum", threads, [=](const float *line, const float *, int row) {
    float sum = (float)row;
    for (int i = 0; i < length; ++i)
      sum += line[i];
    return sum;
  });
  check("two sums", threads, [=](const float *line, const float *w, int) {
    float first = 0, second = 1;
    for (int i = 0; i < length; ++i) {
      first -= line[i] * w[i];
      if (line[i] > 0)
        second += line[i];
      else
        second -= w[i];
    }
    return first + second;
  });
  // A term that is skipped must not turn -0 into +0.
  check("no terms", threads, [=](const float *line, const float *, int) {
    double sum = -0.0;
    for (int i = 0; i < length; ++i)
      if (line[i] > 100)
        sum += line[i];
    return (float)sum;
  });
  check("ragged rows", threads, [=](const float *line, const float *, int row) {
    float sum = 0;
    for (int i = 0; i < length * row / Rows; ++i)
      sum += line[i];
    return sum;
  });
  check("changing signs", threads, [=](const float *line, const float *, int) {
    float sum = 0;
    for (int i = 0; i < length; ++i)
      sum = line[i] - sum;
    return sum;
  });
}

// The loop itself reads each partial sum.
static void scans(int length) {
  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row) {
    float sum = 0;
    for (int i = 0; i < length; ++i)
      y[row * Pitch + i] = sum += x[row * Pitch + i];
  }
  for (int row = 0; row < Rows; ++row) {
    float sum = 0;
    for (int i = 0; i < length; ++i)
      CHECK_EQUAL(y[row * Pitch + i], sum += x[row * Pitch + i]);
  }
}

// With a shift of one, each term is what the iteration before it wrote.
static void overlaps(int length, int shift) {
  memcpy(y, x, sizeof y);
  float *out = y + shift;
  OMP(target data map(y))
  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row) {
    float sum = 0;
    for (int i = 0; i < length; ++i) {
      sum += y[row * Pitch + i];
      out[row * Pitch + i] = 0.1F;
    }
    got[row] = sum;
  }
  for (int row = 0; row < Rows; ++row) {
    float sum = 0;
    for (int i = 0; i < length; ++i)
      sum += shift && i ? 0.1F : x[row * Pitch + i];
    CHECK_EQUAL(got[row], sum);
  }
}

int main() {
  for (int i = 0; i < N; ++i)
    x[i] = (i % 3 ? 1.0F : -77.0F) / (float)(1 + i % 97);
  for (int i = 0; i < Pitch; ++i)
    weights[i] = (float)(1 << i % 5);
  sums(Pitch - 1, 256);
  sums(333, 100);
  sums(33, 3);
  sums(0, 64);
  scans(333);
  overlaps(333, 0);
  overlaps(333, 1);
  return finish();
}
