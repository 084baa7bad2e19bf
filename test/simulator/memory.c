// A simulated device reaches the memory that a GPU would, and no other.

// DEFINE: %{build} = %cc_sim %s -lm -o %t
// DEFINE: %{run} = %t valid && %t | xargs -t -n1 not --crash %t 2>&1 \
// DEFINE:   | FileCheck %s
// RUN: %{build} --offload-arch=sm_90 -O2 && %{run}
// RUN: %{build} --offload-arch=gfx90a -O0 -g && %{run}
//
// RUN: %{build} --offload-arch=gfx1100 -O2 -DUNIFIED
// RUN: %t valid && %t host-stack && %t host-heap && %t host-global
// RUN: %t unmapped-member && %t other-device && %t device-pointer-on-host

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

void *llvm_omp_target_alloc_host(size_t Bytes, int Device);
void *llvm_omp_target_alloc_shared(size_t Bytes, int Device);
void *llvm_omp_target_lock_mem(void *Begin, size_t Bytes, int Device);

static int addOne(int *Word, int Device) {
  int Result = 0;
#pragma omp target is_device_ptr(Word) map(from : Result) device(Device)
  Result = ++*Word;
  return Result;
}

// CHECK-LABEL: host-stack
// CHECK-NEXT: xteam-sim: error: kernel {{.*}}addOne{{.*}}, team 0, thread {{[0-9]+}}: follows a host pointer: 0x{{.*}} is on the host's stack; is a map missing?
static void hostStack(void) {
  int Word = 1;
  assert(addOne(&Word, 0) == 2);
}

// CHECK-LABEL: host-heap
// CHECK-NEXT: follows a host pointer: 0x{{.*}} is in the host's memory
static void hostHeap(void) {
  int *Word = calloc(1, sizeof(int));
#pragma omp target
  __atomic_fetch_add(Word, 1, __ATOMIC_RELAXED);
  assert(*Word == 1);
  free(Word);
}

// CHECK-LABEL: host-global
// CHECK-NEXT: follows a host pointer: 0x{{.*}} is among the host's globals
static void hostGlobal(void) {
  static int Word;
  assert(addOne(&Word, 0) == 1);
}

// CHECK-LABEL: unmapped-member
// CHECK-NEXT: follows a host pointer
static void unmappedMember(void) {
  char Text[100] = "text";
  struct {
    char *Data;
    size_t Size;
  } View = {Text, sizeof(Text)};
#pragma omp target map(to : View)
  __builtin_memset(View.Data, 0, View.Size);
  assert(Text[0] == 0);
}

// CHECK-LABEL: other-device
// CHECK-NEXT: runs on device 1 and reaches into the memory of device 2
static void otherDevice(void) {
  int Word = 1;
#pragma omp target enter data map(close, to : Word) device(2) nowait
#pragma omp taskwait
  assert(addOne(omp_get_mapped_ptr(&Word, 2), 1) == 2);
}

// CHECK-LABEL: ended-map
// CHECK-NEXT: use of freed device memory: 4 bytes at offset 0 of an allocation of 4
static void endedMap(void) {
  int Word = 1, *OnDevice = NULL;
#pragma omp target data map(to : Word)
  OnDevice = omp_get_mapped_ptr(&Word, 0);
  addOne(OnDevice, 0);
}

// CHECK-LABEL: short-section
// CHECK-NEXT: device memory overrun: {{[0-9]+}} bytes at offset {{[0-9]+}} of an allocation of 396
static void shortSection(void) {
  int Words[100] = {0}, Sum = 0;
#pragma omp target teams distribute parallel for map(to : Words[0 : 99])       \
    reduction(+ : Sum)
  for (int I = 0; I < 100; ++I)
    Sum += Words[I];
}

// CHECK-LABEL: before-the-start
// CHECK-NEXT: device memory overrun: 4 bytes at offset -4 of an allocation of 64
static void beforeTheStart(void) {
  addOne((int *)omp_target_alloc(64, 0) - 1, 0);
}

// CHECK-LABEL: long-copy
// CHECK-NEXT: a copy by the host: device memory overrun: 16 bytes at offset 4 of an allocation of 16
static void longCopy(void) {
  const char Source[16] = {0};
  omp_target_memcpy(omp_target_alloc(16, 0), Source, 16, 4, 0, 0,
                    omp_get_initial_device());
}

// CHECK-LABEL: freed-twice
// CHECK-NEXT: is freed, but no allocation starts there, or it was freed before
static void freedTwice(void) {
  void *Block = omp_target_alloc(16, 0);
  omp_target_free(Block, 0);
  omp_target_free(Block, 0);
}

// CHECK-LABEL: device-pointer-on-host
// CHECK-NEXT: host code follows a device pointer: 0x{{.*}} is in the memory of a device
static void devicePointerOnHost(void) {
  *(volatile int *)omp_target_alloc(sizeof(int), 0) = 1;
}

// CHECK-LABEL: host-function
// CHECK-NEXT: calls 0x{{.*}}, which is not device code
static void hostFunction(void) {
  void (*Function)(void) = hostGlobal;
#pragma omp target firstprivate(Function)
  Function();
}

int Declared = 5;
#pragma omp declare target(Declared)

static void valid(void) {
  static int Locked;
  int *const ForAll[] = {llvm_omp_target_alloc_host(sizeof(int), 0),
                         llvm_omp_target_alloc_shared(sizeof(int), 0),
                         omp_alloc(sizeof(int), llvm_omp_target_host_mem_alloc),
                         llvm_omp_target_lock_mem(&Locked, sizeof(int), 0)};
  for (int I = 0; I < 4; ++I) {
    *ForAll[I] = I;
    assert(addOne(ForAll[I], 0) == I + 1 && *ForAll[I] == I + 1);
  }

  int *Host = omp_target_alloc(sizeof(int), omp_get_initial_device());
  int *First = omp_target_alloc(sizeof(int), 1);
  int *Second = omp_target_alloc(sizeof(int), 3);
  omp_target_memset(First, 0, sizeof(int), 1);
  addOne(First, 1);
  omp_target_memcpy(Second, First, sizeof(int), 0, 0, 3, 1);
  addOne(Second, 3);
  omp_target_memcpy(Host, Second, sizeof(int), 0, 0, omp_get_initial_device(),
                    3);
  assert(*Host == 2);

  // The C library gets these pointers.
  char Empty[] = "";
  double Number = 2.5, Whole = 0;
#pragma omp target map(to : Empty) map(Number, Whole)
  {
    printf("%s", Empty);
    Number = modf(Number, &Whole);
  }
  assert(Number == 0.5 && Whole == 2);

#ifndef UNIFIED
  assert(addOne(omp_get_mapped_ptr(&Declared, 1), 1) == 6);

  int Unset = 0;
#pragma omp target data map(from : Unset)
  {
  }
  assert(Unset == 0x7fff7fff);
#endif
}

/// Runs the named case, or lists the bugs.
int main(int Count, char **Arguments) {
  const struct {
    const char *Name;
    void (*Run)(void);
  } Cases[] = {{"host-stack", hostStack},
               {"host-heap", hostHeap},
               {"host-global", hostGlobal},
               {"unmapped-member", unmappedMember},
               {"other-device", otherDevice},
               {"ended-map", endedMap},
               {"short-section", shortSection},
               {"before-the-start", beforeTheStart},
               {"long-copy", longCopy},
               {"freed-twice", freedTwice},
               {"device-pointer-on-host", devicePointerOnHost},
               {"host-function", hostFunction},
               {"valid", valid}};
  for (size_t I = 0; I < sizeof(Cases) / sizeof(*Cases); ++I)
    if (Count > 1 && strcmp(Arguments[1], Cases[I].Name) == 0)
      Cases[I].Run();
    else if (Count == 1 && Cases[I].Run != valid)
      puts(Cases[I].Name);
}
