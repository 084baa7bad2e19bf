; DEFINE: %{amd} = not %opt %s -disable-output -mtriple=amdgcn-amd-amdhsa
; DEFINE: %{spirv} = not %opt %s -disable-output -mtriple=spirv64

; RUN: %{amd} -mattr=+wavefrontsize32,+wavefrontsize64 -passes=xteam-fold-lanes 2>&1 | FileCheck %s --check-prefix=BOTH
; BOTH: error: xteam-fold-lanes: in 'f': the features +wavefrontsize32 and +wavefrontsize64 contradict each other

; RUN: %{amd} -mcpu=gfx90a -mattr=+wavefrontsize32 -passes=xteam-fold-lanes 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: the feature +wavefrontsize32 is impossible on gfx90a

; RUN: %{amd} -mcpu=gfx90a -mattr=-wavefrontsize64 -passes=xteam-fold-lanes 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: the feature -wavefrontsize64 contradicts the processor gfx90a

; RUN: %{amd} -mcpu=gfx1250 -passes='xteam-fold-lanes<lanes=64>' 2>&1 | FileCheck %s --check-prefix=PROCESSOR
; PROCESSOR: lanes=64 is impossible on gfx1250

; RUN: %{amd} -mattr=+wavefrontsize64 -passes='xteam-fold-lanes<lanes=32>' 2>&1 | FileCheck %s --check-prefix=PIN
; PIN: lanes=32 contradicts the feature +wavefrontsize64, which gives 64 lanes

; RUN: %{amd} -passes='xteam-fold-lanes<lanes=16>' 2>&1 | FileCheck %s --check-prefix=AMD
; AMD: lanes=16 is impossible: AMDGPU has 32 or 64 lanes

; RUN: not %opt %s -disable-output -mtriple=nvptx64 -passes='xteam-fold-lanes<lanes=64>' 2>&1 | FileCheck %s --check-prefix=NVPTX
; NVPTX: lanes=64 contradicts the NVPTX target, which gives 32 lanes

; RUN: %{spirv} -passes='xteam-fold-lanes<lanes=24>' 2>&1 | FileCheck %s --check-prefix=RANGE
; RUN: %{spirv} -passes='xteam-fold-lanes<lanes=128>' 2>&1 | FileCheck %s --check-prefix=RANGE
; RANGE: is impossible: a width is a power of two up to 64

; RUN: %{spirv} -passes='xteam-fold-lanes<lanes=0>' 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: %{spirv} -passes='xteam-fold-lanes<wide>' 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: is neither 'linked' nor 'lanes=N' with a positive N

define void @f() {
  ret void
}
