// A file without OpenMP builds as with clang, and gains no library.
// RUN: xteam-clang -Werror %s -o %t && %t | FileCheck %s
// RUN: llvm-readelf -d %t | not grep libomp

#include <stdio.h>

// CHECK: hello
int main(void) { puts("hello"); }
