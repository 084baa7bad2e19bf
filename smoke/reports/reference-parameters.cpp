// References are reduction items both across teams and in a function the teams
// call.
// FUSED: 1
#include "../smoke.h"
#include <cstdio>
constexpr int kLines = 30, kWidth = 110;

template <class F> void over_threads(long &into, F term) {
#pragma omp parallel for reduction(+ : into)
  for (int j = 0; j < kWidth; ++j)
    into += term(j);
}

static void over_teams(long &into) {
#pragma omp target teams distribute reduction(+ : into)
  for (int line = 0; line < kLines; ++line)
    over_threads(into, [line](int j) { return line * 5 + j % 8; });
}

int main() {
  long got = 21, want = 21;
  over_teams(got);
  for (int line = 0; line < kLines; ++line)
    for (int j = 0; j < kWidth; ++j)
      want += line * 5 + j % 8;
  if (got != want) {
    std::printf("got %ld expected %ld\n", got, want);
    return 1;
  }
  return finish();
}
