int main(void) {
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (long I = 0; I < 50000; ++I)
    Sum += I * I;
  return Sum != 49999L * 50000 * 99999 / 6;
}
