// 100,000 launches from 8 host threads: no wrong result, the same
// floating-point bits every time, and no growth in host or device memory.
// FUSED: 1
#include "../smoke.h"
#include <dlfcn.h>
#include <stdlib.h>

enum { THREADS = 8, N = 50000, WARM_UP = 4000, LAUNCHES = 100000 };

static long host_kibibytes(void) {
  char line[100] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fgets(line, sizeof line, file) && !fclose(file));
  char *resident;
  strtol(line, &resident, 10);
  return 4 * strtol(resident, NULL, 10);
}

/// Zero where there is no CUDA driver to ask.
static long free_device_kibibytes(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  size_t left = 0, total = 0;
  if (driver)
    CHECK(!((int (*)(size_t *, size_t *))dlsym(driver, "cuMemGetInfo_v2"))(
        &left, &total));
  return left / 1024;
}

static float sum_of(const float *data, int job, long *count) {
  float sum = 0;
  long seen = job;
#pragma omp target teams distribute parallel for reduction(+ : sum, seen)
  for (int i = 0; i < N; ++i) {
    sum += data[i];
    seen += job;
  }
  *count = seen;
  return sum;
}

static void launch(const float *data, int launches, float want) {
  int wrong = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : wrong)
  for (int job = 0; job < launches; ++job) {
    long count;
    wrong += sum_of(data, job, &count) != want || count != job * (N + 1L);
  }
  CHECK_EQUAL(wrong, 0);
}

int main(void) {
  static float data[N];
  for (int i = 0; i < N; ++i)
    data[i] = (float)(i * 2654435761U % 1999) * (i % 2 ? 0x1.1p-9F : -0x1.3p5F);
#pragma omp target enter data map(to : data)
  long count;
  const float first = sum_of(data, 0, &count);
  launch(data, WARM_UP, first);

  const long host = host_kibibytes(), device = free_device_kibibytes();
  launch(data, LAUNCHES, first);
  const long host_growth = host_kibibytes() - host;
  const long device_growth = device - free_device_kibibytes();
  printf("growth: %ld KiB on the host, %ld KiB on the device\n", host_growth,
         device_growth);
  // A leak of 16 bytes for each launch would exceed these.
  CHECK(host_growth < 1024 && device_growth < 1024);
  return finish();
}
