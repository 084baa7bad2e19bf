; LLVM's pipelines run the passes under their names and in the order of
; Passes.def, and -print-after knows these names. XTEAM_DISABLE removes passes
; and workarounds, and refuses a name that it does not know.

; RUN: %opt -passes='default<O2>' -debug-pass-manager -disable-output %s 2> %t.compile
; RUN: %opt -passes='lto<O2>' -debug-pass-manager -disable-output %s 2> %t.link
; DEFINE: %{listed} = sed -nE 's/^XTEAM_PASS[^"]*"([^"]+)".*/\1/p'
; DEFINE: %{ran} = sed -nE 's/^Running pass: (xteam-[^ ]+) .*/\1/p'
; RUN: %{listed} %xteam_source/llvm-pass/Passes.def > %t.all
; RUN: grep -v OfLink, %xteam_source/llvm-pass/Passes.def | %{listed} > %t.expected
; RUN: %{ran} %t.compile | grep -Fxf %t.all | diff %t.expected -
; RUN: grep OfLink, %xteam_source/llvm-pass/Passes.def | %{listed} > %t.expected
; RUN: %{ran} %t.link | grep -Fxf %t.all | diff %t.expected -

; One workaround stands for each phase.
; RUN: FileCheck %s --check-prefix=COMPILE < %t.compile
; COMPILE: Running pass: xteam-captured-words on
; COMPILE: Running pass: xteam-reduce on
; COMPILE: Running pass: xteam-simd-hints on
; COMPILE: Running pass: OpenMPOptPass on
; COMPILE: Running pass: xteam-spmd-guards on
; COMPILE: Running pass: xteam-flang-maths on
; COMPILE: Running pass: LoopVectorizePass on
; COMPILE: Running pass: xteam-float-bits on
; RUN: FileCheck %s --check-prefix=LINK < %t.link
; LINK: Running pass: xteam-line-tables on
; LINK: Running pass: xteam-aliases on
; LINK: Running pass: xteam-indirect-calls on
; LINK: Running pass: xteam-answer-queries on
; LINK: Running pass: OpenMPOptPass on
; LINK: Running pass: xteam-register-limits on
; LINK: Running pass: xteam-reserve-stack on

; RUN: %opt -passes='default<O2>' -print-after=xteam-reduce,xteam-simd-hints -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PRINT --implicit-check-not='IR Dump'
; PRINT: IR Dump After xteam-reduce on
; PRINT: define void @function(
; PRINT: IR Dump After xteam-simd-hints on

; RUN: XTEAM_DISABLE=xteam-reduce,simd-hints %opt -passes='default<O2>' -debug-pass-manager -disable-output %s 2> %t.disabled
; RUN: %{ran} %t.compile | grep -vx -e xteam-reduce -e xteam-simd-hints > %t.expected
; RUN: %{ran} %t.disabled | diff %t.expected -

; RUN: XTEAM_DISABLE=simd-hints,misspelt not %opt -passes='default<O2>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: XTEAM_DISABLE names 'misspelt'

target triple = "nvptx64-nvidia-cuda"

define void @function() {
  ret void
}
