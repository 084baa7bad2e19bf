// Array reductions whose index is computed: in registers, in a team's shared
// bins and in global ones.
// FUSED: 9
#include "../serial.hpp"
#include <initializer_list>
#include <math.h>

#define LOOP(...) (target teams distribute parallel for num_teams(3) thread_limit(96) __VA_ARGS__)

/// A `spread` of 0 sends every iteration to one bin.
template <int bins> static void integers(int n, int spread) {
  unsigned counts[bins] = {3};
  long sums[bins] = {-5}, total = 0;
  int largest[bins] = {-1, 500};
  SAME_AS_SERIAL((counts), LOOP(reduction(+ : counts)),
                 for (int i = 0; i < n; ++i)++ counts[i * spread % bins]);
  SAME_AS_SERIAL((sums, total, largest),
                 LOOP(reduction(+ : sums, total) reduction(max : largest)),
                 for (int i = 0; i < n; ++i) {
                   const int bin = i * spread % bins, value = i * 13 % 601 - 99;
                   sums[bin] -= long(value) << 33;
                   total += value;
                   if (value > largest[bin])
                     largest[bin] = value;
                 });
}

template <class T, int bins> static void floats(int n, int spread) {
  T sums[bins] = {3}, least[bins] = {-0.5};
  SAME_AS_SERIAL((sums, least),
                 LOOP(reduction(+ : sums) reduction(min : least)),
                 for (int i = 0; i < n; ++i) {
                   const T value = T(i * 13 % 61 - 30) / 4;
                   const int bin = i * spread % bins;
                   sums[bin] += value;
                   least[bin] = value < least[bin] ? value : least[bin];
                 });
}

static void special_values() {
  const double values[][3] = {
      {INFINITY, 1, -2},   {-INFINITY, 1, 1e308}, {INFINITY, -INFINITY, 1},
      {NAN, 1, 2},         {1e308, 1e308, 1e308}, {0x1p-1074, 0x1p-1073, 0},
      {1e-200, -1e-200, 0}};
  double sums[200] = {};
#pragma omp target teams distribute parallel for reduction(+ : sums)
  for (int i = 0; i < 21; ++i)
    sums[i / 3] += values[i / 3][i % 3];
  CHECK(sums[0] == INFINITY && sums[1] == -INFINITY && sums[4] == INFINITY);
  CHECK(isnan(sums[2]) && isnan(sums[3]));
  CHECK(sums[5] == 0x3p-1074 && sums[6] == 0 && !signbit(sums[6]));
}

static void rounded_sums(float (&sums)[100]) {
#pragma omp target teams distribute parallel for reduction(+ : sums)
  for (int i = 0; i < 9000; ++i)
    sums[i * i % 100] += float(i * 7919 % 1009 - 504) * float(1 << i % 23) / 3;
}

/// So many updates share one copy of their code.
static void many_updates() {
  double sums[100] = {};
  SAME_AS_SERIAL((sums), (target teams distribute parallel for reduction(+ : sums)),
                 for (int i = 0; i < 300; ++i)
                   for (int k = 0; k < 40; ++k)
                     sums[i * k % 100] += k);
}

int main() {
  for (const int n : {0, 5, 5003})
    for (const int spread : {0, 77}) {
      integers<5>(n, spread);
      integers<256>(n, spread);
      floats<float, 4>(n, spread);
      floats<double, 300>(n, spread);
    }
  special_values();
  many_updates();

  float first[100] = {}, second[100] = {};
  rounded_sums(first);
  rounded_sums(second);
  for (int bin = 0; bin < 100; ++bin)
    CHECK_EQUAL(first[bin], second[bin]);
  return finish();
}
