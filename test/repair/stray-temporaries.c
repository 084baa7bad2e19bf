// A combiner that needs a temporary gets one on its own stack.

// RUN: %cc_sim --offload-arch=gfx90a -O2 %s -o %t && %t
// RUN: %cc_sim --offload-arch=gfx90a -O2 --xteam-plain %s -o %t && %t

int main(void) {
  _Complex float Product = 3, Turn = __builtin_complex(0.0F, 1.0F);
#pragma omp target teams distribute parallel for reduction(* : Product)
  for (int I = 0; I < 1002; ++I)
    Product *= Turn;
  return Product != -3;
}
