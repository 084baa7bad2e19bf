// A thread has the stack that a GPU would give it.

// DEFINE: %{build} = %cc_sim --xteam-plain %s -o %t
// DEFINE: %{vendor} =
// DEFINE: %{run} = %t valid \
// DEFINE:   && LIBOMPTARGET_STACK_SIZE=100000 %t deep-recursion \
// DEFINE:   && %t | xargs -t -n1 not --crash %t 2>&1 \
// DEFINE:   | FileCheck %s --check-prefixes=CHECK,%{vendor}
// REDEFINE: %{vendor} = SM90
// RUN: %{build} --offload-arch=sm_90 -O2 -DLIMIT=524288 && %{run}
// REDEFINE: %{vendor} = GFX90A
// RUN: %{build} --offload-arch=gfx90a -O2 -DLIMIT=131056 && %{run}
// REDEFINE: %{vendor} = GFX1100
// RUN: %{build} --offload-arch=gfx1100 -O0 -g -DLIMIT=262136 && %{run}

#include <assert.h>
#include <stdio.h>
#include <string.h>

#ifndef LIMIT
#define LIMIT 131056
#endif

// The plugin would move a larger array to the heap.
enum { Part = LIMIT / 10 * 3 };

// Clang might move an array off the stack, to share it with the team.
#define KEEP(Bytes, Index)                                                     \
  volatile unsigned char *Kept = __builtin_alloca(Bytes);                      \
  Kept[Index] = 1
#define KEEP_OVER_HALF(Index)                                                  \
  volatile unsigned char *More = __builtin_alloca(Part);                       \
  More[Index] = 1;                                                             \
  KEEP(Part, Index)

[[gnu::always_inline]] static inline int inlined(int Index) {
  KEEP_OVER_HALF(Index);
  return Kept[Index];
}

[[gnu::noinline]] static int inner(int Index) { return inlined(Index); }

[[gnu::noinline]] static int both(int Index) {
  KEEP_OVER_HALF(Index);
  return (Index < 0 ? inner(-Index) : 0) + Kept[Index];
}

[[gnu::noinline]] static int descend(int Depth) {
  KEEP(64, Depth % 64);
  return Depth == 0 ? 0 : descend(Depth - 1) + Kept[Depth % 64];
}

[[gnu::noinline]] static int descendToInner(int Depth) {
  KEEP(64, Depth);
  return (Depth == 0 ? inner(*Kept) : descendToInner(Depth - 1)) + Kept[Depth];
}

// The launch fails although the deeper call would never be made.
// CHECK-LABEL: nested-frames
// CHECK-NEXT: xteam-sim: error: kernel {{.*}}: needs at least {{[0-9]+}} bytes of stack for each thread; a thread has at most
// SM90-SAME: 524288
// GFX90A-SAME: 131056
// GFX1100-SAME: 262136
static void nestedFrames(int One) {
#pragma omp target map(One)
  One = both(One);
}

// Recursion anywhere in a kernel leaves it with a smaller stack. On NVIDIA the
// link enlarges that for all kernels of the image, to fit the frame.
// CHECK-LABEL: large-frame-in-recursion
// CHECK-NEXT: stack overflow: needs at least {{[0-9]+}} bytes, and has
static void largeFrameInRecursion(int One) {
#pragma omp target map(One)
#ifdef __NVPTX__
  One = descend(400 * One);
#else
  One = descendToInner(3 * One);
#endif
}

// CHECK-LABEL: deep-recursion
// CHECK-NEXT: stack overflow: needs at least {{[0-9]+}} bytes, and has
// SM90-SAME: 18{{[0-9][0-9][0-9]}};
// GFX90A-SAME: 16384;
// GFX1100-SAME: 16384;
// CHECK-SAME: LIBOMPTARGET_STACK_SIZE gives it more
static void deepRecursion(int One) {
  int Depth = 500 * One;
#pragma omp target map(Depth)
  Depth = descend(Depth);
  assert(Depth == 500);
}

// CHECK-LABEL: run-time-size
// CHECK-NEXT: stack overflow: needs at least 20{{[0-9][0-9][0-9]}} bytes
static void runTimeSize(int One) {
#pragma omp target map(One)
  {
    KEEP(20000 * One, One);
    One = Kept[One];
  }
}

static void valid(int One) {
  int Sum = 0;
#pragma omp target map(Sum)
  for (int I = 0; I < 1000; ++I)
    Sum += descend(5 * One);
#pragma omp target map(Sum)
  Sum += inner(One) + inner(2 * One);
  assert(Sum == 5002);

#ifdef __OPTIMIZE__
  // The code generator lets the two copies share their space.
#pragma omp target map(Sum)
  Sum += inlined(One) + inlined(2 * One);
  assert(Sum == 5004);
#endif
}

/// Runs the named case, or lists the bugs.
int main(int Count, char **Arguments) {
  const struct {
    const char *Name;
    void (*Run)(int One);
  } Cases[] = {{"nested-frames", nestedFrames},
               {"large-frame-in-recursion", largeFrameInRecursion},
               {"deep-recursion", deepRecursion},
               {"run-time-size", runTimeSize},
               {"valid", valid}};
  for (size_t I = 0; I < sizeof(Cases) / sizeof(*Cases); ++I)
    if (Count > 1 && strcmp(Arguments[1], Cases[I].Name) == 0)
      Cases[I].Run(Count - 1);
    else if (Count == 1 && Cases[I].Run != valid)
      puts(Cases[I].Name);
}
