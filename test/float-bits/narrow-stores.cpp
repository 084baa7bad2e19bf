// Bits of a floating-point result pass through an integer instruction before a
// part of them is stored; ptxas would otherwise convert the number.
// RUN: xteam-clang++ --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
// RUN:   --cuda-feature=+ptx78 -nostdlibinc -O2 -S %s -o - | FileCheck %s

// CHECK-LABEL: lowWord
// CHECK: or.b64 [[BITS:%rd[0-9]+]], %rd{{[0-9]+}}, 0;
// CHECK: st.b32 {{.*}}, [[BITS]];
extern "C" void lowWord(unsigned *Out, double A, double B) {
  *Out = __builtin_bit_cast(unsigned long, A + B);
}

struct [[gnu::packed]] Packed {
  float Value;
};

// CHECK-LABEL: unaligned
// CHECK: or.b32 [[BITS:%r[0-9]+]], %r{{[0-9]+}}, 0;
// CHECK: st.b8 {{.*}}, [[BITS]];
extern "C" void unaligned(Packed *Out, float A, float B) { Out->Value = A + B; }

// CHECK-LABEL: whole
// CHECK-NOT: or.b64
// CHECK: ret
extern "C" void whole(double *Out, double A, double B) { *Out = A + B; }
