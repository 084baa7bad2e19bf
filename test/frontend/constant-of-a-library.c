// A constant of a shared library is not copied back into its read-only memory.

// RUN: clang -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %cc_sim --offload-arch=gfx90a -O2 %s %t.so -o %t && %t

#ifdef LIBRARY
const int weights[4] = {1, 2, 3, 4};
#else
extern const int weights[4];

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 400; ++i)
    sum += weights[i % 4];
  return sum != 1000;
}
#endif
