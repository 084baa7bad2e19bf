// Collapsed nests, and loops that divide their index, run in blocks and in any
// order of their loops. The launches are small, so that each thread has blocks.
// FUSED: 6
#include "../smoke.h"

#define SMALL_LAUNCH                                                           \
  target teams distribute parallel for num_teams(2) thread_limit(64)

enum { N = 16000 };
static int a[N], b[N], want[N];

static void compare(const char *what) {
  int wrong = 0;
  for (int i = 0; i < N; ++i) {
    wrong += b[i] != want[i];
    b[i] = want[i] = 0;
  }
  CHECK_THAT(wrong == 0, "%s: %d elements are wrong", what, wrong);
}

static int star(const int *p, int pitch) {
  return p[-1] + 2 * p[1] + 3 * p[-pitch] + 5 * p[pitch] - 7 * p[0];
}

static void stencils(int rows, int pitch) {
  const auto expect = [&] {
    long sum = 0;
    for (int y = 1; y < rows - 1; ++y)
      for (int x = 1; x < pitch - 1; ++x)
        sum += want[y * pitch + x] = star(&a[y * pitch + x], pitch);
    return sum;
  };
  long sum = 0;
  OMP(SMALL_LAUNCH collapse(2) reduction(+ : sum))
  for (int y = 1; y < rows - 1; ++y)
    for (int x = 1; x < pitch - 1; ++x)
      sum += b[y * pitch + x] += star(&a[y * pitch + x], pitch);
  CHECK_EQUAL(sum, expect());
  compare("a stencil");

  // The last iteration stays the last when the loops change places.
  int last = -1;
  OMP(SMALL_LAUNCH collapse(2) lastprivate(last) map(last))
  for (int x = 1; x < pitch - 1; ++x)
    for (int y = rows - 2; y > 0; --y) {
      b[y * pitch + x] += star(&a[y * pitch + x], pitch);
      last = y * pitch + x;
    }
  expect();
  CHECK_EQUAL(last, 2 * pitch - 2);
  compare("a stencil by columns");
}

// Both pointers name one array, so the second load must see the store.
static void in_place(int *out, const int *in, int rows, int pitch) {
  OMP(SMALL_LAUNCH collapse(2) map(out [0:N]))
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < pitch; ++x) {
      out[y * pitch + x] = in[y * pitch + x] + x;
      out[y * pitch + x] = in[y * pitch + x] * 2 + y;
    }
  for (int i = 0; i < rows * pitch; ++i)
    want[i] = i % pitch * 2 + i / pitch;
  compare("an update in place");
}

// A loop may end in the middle of a row, and a narrow index may wrap around.
static void divides(int count, int pitch) {
  OMP(SMALL_LAUNCH)
  for (int i = 0; i < count; ++i)
    b[i] += a[i % pitch * 70 + i / pitch] + a[(unsigned char)(i % pitch + 99)];
  for (int i = 0; i < count; ++i)
    want[i] = a[i % pitch * 70 + i / pitch] + a[(i % pitch + 99) % 256];
  compare("a divided index");
}

static void planes(int pitch) {
  OMP(SMALL_LAUNCH collapse(3))
  for (int z = 1; z < 11; ++z)
    for (int y = 1; y < 9; ++y)
      for (int x = 2; x < pitch - 2; ++x) {
        const int i = (z * 10 + y) * pitch + x;
        b[i] += star(&a[i], pitch) + star(&a[i], 10 * pitch) - a[i + 2];
      }
  for (int z = 1; z < 11; ++z)
    for (int y = 1; y < 9; ++y)
      for (int x = 2; x < pitch - 2; ++x) {
        const int i = (z * 10 + y) * pitch + x;
        want[i] = star(&a[i], pitch) + star(&a[i], 10 * pitch) - a[i + 2];
      }
  compare("three loops");
}

// One thread must keep the order of the loops, though another would be faster.
static void keeps_order(int one, int rows, int pitch) {
  OMP(target teams distribute parallel for collapse(2) num_teams(one)
          thread_limit(one))
  for (int x = 1; x < pitch; ++x)
    for (int y = 0; y < rows - 1; ++y)
      b[y * pitch + x] = b[(y + 1) * pitch + x - 1] + 1;
  for (int x = 1; x < pitch; ++x)
    for (int y = 0; y < rows - 1; ++y)
      want[y * pitch + x] = want[(y + 1) * pitch + x - 1] + 1;
  compare("one thread");
}

int main() {
  for (int i = 0; i < N; ++i)
    a[i] = i * 7919 % 101;
  stencils(61, 200);
  stencils(70, 131);
  stencils(3, 3);
  in_place(b, b, 61, 200);
  divides(12000, 200);
  divides(12001, 200);
  planes(128);
  keeps_order(1, 30, 200);
  return finish();
}
