; Clang leaves full debug information in a file that it does not optimise. If
; the link optimises that file, ptxas refuses it.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -passes=xteam-line-tables -S full.ll -o lines.ll
; RUN: FileCheck %s < lines.ll

; DEFINE: %{clang} = clang --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib -w
; RUN: %if cuda %{ %{clang} -O0 -g -flto -c fault.c %}
; RUN: %if cuda %{ not %{clang} -O2 -flto fault.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FAULT %}
; RUN: %if cuda %{ %{clang} -O2 -flto lines.ll %}

; FAULT: Optimized debugging not supported

; CHECK: ret void, !dbg [[PLACE:![0-9]+]]
; CHECK-NOT: FullDebug
; CHECK: emissionKind: DebugDirectivesOnly
; CHECK-NOT: FullDebug
; CHECK: [[PLACE]] = !DILocation(line: 2,

;--- fault.c
__attribute__((device_kernel)) void kernel(void) {}

;--- full.ll
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel() !dbg !3 {
  ret void, !dbg !4
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.c", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
