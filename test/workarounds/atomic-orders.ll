; NVIDIA's backend drops the order of a read-modify-write.

; RUN: llc -mcpu=sm_90 %s -o - | FileCheck %s --check-prefix=STOCK
; RUN: %opt -passes=xteam-atomic-orders -S %s | llc -mcpu=sm_90 | FileCheck %s

; STOCK-NOT: {{fence|\.acquire|\.release|\.acq_rel}}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: take(
; CHECK-NOT: fence
; CHECK: atom.exch
; CHECK-NEXT: fence
define i32 @take(ptr %lock) {
  %was = atomicrmw xchg ptr %lock, i32 1 acquire
  ret i32 %was
}

; CHECK-LABEL: publish(
; CHECK: fence
; CHECK-NEXT: atom.add
; CHECK-NOT: fence
define i32 @publish(ptr %count) {
  %was = atomicrmw add ptr %count, i32 1 release
  ret i32 %was
}

; CHECK-LABEL: in_sequence(
; CHECK: fence.sc
; CHECK-NEXT: atom.exch
; CHECK-NEXT: fence.sc
define i32 @in_sequence(ptr %lock) {
  %was = atomicrmw xchg ptr %lock, i32 1 seq_cst
  ret i32 %was
}

; CHECK-LABEL: relaxed(
; CHECK-NOT: fence
define i32 @relaxed(ptr %count) {
  %was = atomicrmw add ptr %count, i32 1 monotonic
  ret i32 %was
}
