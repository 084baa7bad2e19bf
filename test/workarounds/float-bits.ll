; LLVM stores the low part of a register straight from that register. If
; floating-point arithmetic wrote it, ptxas converts the number instead of
; taking its bits.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -passes=xteam-float-bits -S stores.ll | llc -mcpu=sm_90 | FileCheck %s

; A compile that goes on to machine code runs the pass too.
; RUN: xteam-clang --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
; RUN:   --cuda-feature=+ptx78 -O2 -S stores.ll -o - | FileCheck %s

; The fault is that taking the bits gives the machine code of a conversion.
; DEFINE: %{code} = clang --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
; DEFINE:   -w -O2 -c -x ir - -o code.o && llvm-readelf -x .text.low_word code.o
; RUN: %if cuda %{ cat conversion.ll | %{code} > conversion %}
; RUN: %if cuda %{ cat stores.ll | %{code} > stock %}
; RUN: %if cuda %{ %opt -passes=xteam-float-bits stores.ll | %{code} > corrected %}
; RUN: %if cuda %{ cmp stock conversion && not cmp corrected conversion %}

;--- stores.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: low_word(
; CHECK: or.b64 [[BITS:%rd[0-9]+]], %rd{{[0-9]+}}, 0;
; CHECK: st{{.*}}.b32 {{.*}}, [[BITS]];
define ptx_kernel void @low_word(ptr %out, double %a, double %b) {
  %sum = fadd double %a, %b
  %bits = bitcast double %sum to i64
  %word = trunc i64 %bits to i32
  store i32 %word, ptr %out
  ret void
}

; CHECK-LABEL: unaligned(
; CHECK: or.b32 [[BITS:%r[0-9]+]], %r{{[0-9]+}}, 0;
; CHECK: st.b8 {{.*}}, [[BITS]];
define void @unaligned(ptr %out, float %a, float %b) {
  %sum = fadd float %a, %b
  store float %sum, ptr %out, align 1
  ret void
}

; CHECK-LABEL: whole(
; CHECK-NOT: or.b64
; CHECK: ret;
define void @whole(ptr %out, double %a, double %b) {
  %sum = fadd double %a, %b
  store double %sum, ptr %out
  ret void
}

;--- conversion.ll
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @low_word(ptr %out, double %a, double %b) {
  %sum = fadd double %a, %b
  %word = fptoui double %sum to i32
  store i32 %word, ptr %out
  ret void
}
