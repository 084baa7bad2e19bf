// Workers cannot reach the main thread's stack on a GPU, so a region that uses a
// temporary runs on one thread.

// RUN: %cxx_sim --offload-arch=gfx90a -O0 --xteam-plain %s -o %t && %t

struct Step {
  int size;
};

static int count_threads(const Step &step) {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  threads += step.size;
  return threads;
}

int main() {
  int with_variable = 0, with_temporary = 0;
#pragma omp target map(with_variable, with_temporary)
  {
    const Step step{1};
    with_variable = count_threads(step);
    with_temporary = count_threads(Step{1});
  }
  return with_variable <= 1 || with_temporary != 1;
}
