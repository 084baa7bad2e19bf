// A thread takes several consecutive iterations with wide loads. No element is
// lost or taken twice, whatever the size, the alignment or the tail.
// FUSED: 11
#include "../serial.hpp"
#include <initializer_list>
#include <stdint.h>

constexpr int longest = 20011, margin = 16;

template <class T> static void one_stream(int n, int offset) {
  alignas(16) T data[longest + margin];
  for (int i = 0; i < longest + margin; ++i)
    data[i] = T(i * 37 % 101);
  const T *x = data + offset;
  int64_t sum = 1, weighted = 2, steps = 3;
#pragma omp target data map(to : data)
  {
    SAME_AS_SERIAL((sum),
                   (target teams distribute parallel for reduction(+ : sum)
                        num_teams(2) thread_limit(64)),
                   for (int i = 0; i < n; ++i) sum += x[i]);
    SAME_AS_SERIAL((weighted, steps),
                   (target teams distribute parallel for reduction(+ : weighted, steps)),
                   for (long i = n; i > 0; --i) {
      weighted += int64_t(x[i]) * i;
      steps += x[i] > x[i - 1];
                   });
  }
}

/// `to` may be `from`, or an array of its own.
static void store_and_reload(float *to, const float *from, int n, long &sum) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    to[i] = from[i] + 1;
    sum += long(from[i]);
  }
}

static void aliasing(int n, int offset) {
  alignas(16) float x[longest + margin] = {}, y[longest + margin] = {};
  long apart = 0, same = 0;
#pragma omp target data map(x, y)
  {
    store_and_reload(y + offset, x, n, apart);
    store_and_reload(x + offset, x + offset, n, same);
  }
  CHECK_THAT(apart == 0 && same == n, "%d: %ld and %ld", n, apart, same);
  for (int i = 0; i < longest + margin; ++i)
    CHECK(x[i] == y[i] && x[i] == float(i >= offset && i < offset + n));
}

static void conditions_and_rows(int n, int offset) {
  alignas(16) double data[longest + margin];
  for (int i = 0; i < longest + margin; ++i)
    data[i] = i * 7 % 23 - 11;
  const double *x = data + offset, *absent = nullptr;
  double guarded = 0, columns[16] = {1}, interior = 0;
  const int width = 37, height = n / width;
#pragma omp target data map(to : data)
  {
    SAME_AS_SERIAL((guarded),
                   (target teams distribute parallel for reduction(+ : guarded)),
                   for (int i = 0; i < n; ++i) {
      if (absent)
        guarded += absent[i];
      if (i > 0 && x[i] > 0)
        guarded += x[i - 1];
                   });
    SAME_AS_SERIAL((columns),
                   (target teams distribute parallel for reduction(+ : columns)),
                   for (int row = 0; row < n / 16; ++row)
                     for (int j = 0; j < 16; ++j)
                       columns[j] += x[row * 16 + j] * (row % 3));
    SAME_AS_SERIAL((interior),
                   (target teams distribute parallel for collapse(2) reduction(+ : interior)),
                   for (int row = 1; row < height; ++row)
                     for (int j = 2; j < width; ++j)
                       interior += x[row * width + j] * j - x[(row - 1) * width + j]);
  }
}

/// A sum that is sensitive to order, of the same values at another address.
static float rounded_sum(int offset) {
  alignas(16) float data[longest + margin] = {}, sum = 0;
  float *x = data + offset;
  for (int i = 0; i < longest; ++i)
    x[i] = float(i * 7919 % 1009 - 504) * float(1 << i % 23) / 3;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : data)
  for (int i = 0; i < longest; ++i)
    sum += data[offset + i];
  return sum;
}

int main() {
  for (const int n : {0, 1, 15, 17, 1024, longest})
    for (const int offset : {0, 1, 7}) {
      one_stream<uint8_t>(n, offset);
      one_stream<int16_t>(n, offset);
      one_stream<int32_t>(n, offset);
      aliasing(n, offset);
      conditions_and_rows(n, offset);
    }
  for (const int offset : {1, 2, 3})
    CHECK_EQUAL(rounded_sum(offset), rounded_sum(0));
  return finish();
}
