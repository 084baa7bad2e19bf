# The device runtime: one archive of bitcode per vendor, for no particular GPU.

set(sources
  api/Allocators.cpp
  api/Complex.cpp
  api/Environment.cpp
  api/Locks.cpp
  api/Ompx.cpp
  api/Print.cpp
  api/Routines.cpp
  constructs/CallbackLoops.cpp
  constructs/DispatchedLoops.cpp
  constructs/Kernel.cpp
  constructs/Parallel.cpp
  constructs/StaticLoops.cpp
  constructs/Synchronization.cpp
  constructs/Tasks.cpp
  fused/IntegerBins.cpp
  fused/Loops.cpp
  fused/Mailbox.cpp
  fused/Records.cpp
  fused/Rows.cpp
  fused/SumBins.cpp
  reduction/CompilerCalls.cpp
  reduction/EntryPoints.cpp
  support/Failure.cpp
  support/Heap.cpp
)

set(flags -std=c++20 -O2 -flto -nogpulib -nostdlibinc -fno-exceptions -fno-rtti
  -fconvergent-functions -fvisibility=hidden -Wall -Wextra
  -Xclang -disable-llvm-passes
  "-I${CMAKE_CURRENT_SOURCE_DIR}"
  "-I${CMAKE_CURRENT_SOURCE_DIR}/../abi"
  "-I${CMAKE_CURRENT_SOURCE_DIR}/../include")

# Loops stay as written until the device link, which knows their trip counts.
set(passes "always-inline,cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce")

function(add_device_runtime triple)
  set(members)
  foreach(source IN LISTS sources ITEMS probe/ProbeKernel.cpp)
    string(REPLACE "/" "-" name "${source}")
    set(member "${CMAKE_CURRENT_BINARY_DIR}/${triple}/${name}.bc")
    add_custom_command(OUTPUT "${member}"
      COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" --target=${triple} ${ARGN}
        ${flags} -MD -MF "${member}.d" -c -o "${member}"
        "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
      COMMAND "${LLVM_TOOLS_BINARY_DIR}/opt" "-passes=${passes}" "${member}"
        -o "${member}"
      DEPENDS "${source}"
      DEPFILE "${member}.d"
      COMMENT "Building ${source} for ${triple}"
      VERBATIM)
    list(APPEND members "${member}")
  endforeach()

  set(folder "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/xteam/${triple}")
  file(MAKE_DIRECTORY "${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${triple}")
  # Nothing on the device refers to the probe, so it cannot be in the archive.
  list(POP_BACK members probe)
  add_custom_command(OUTPUT "${folder}/probe.bc"
    COMMAND "${CMAKE_COMMAND}" -E copy "${probe}" "${folder}/probe.bc"
    DEPENDS "${probe}"
    VERBATIM)
  list(APPEND archives "${folder}/probe.bc")
  add_custom_command(OUTPUT "${folder}/libompdevice.a"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${folder}/libompdevice.a"
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-ar" rcs "${folder}/libompdevice.a"
      ${members}
    DEPENDS ${members}
    VERBATIM)
  set(archives ${archives} "${folder}/libompdevice.a" PARENT_SCOPE)
endfunction()

add_device_runtime(nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
add_device_runtime(amdgcn-amd-amdhsa)
add_custom_target(XteamDeviceRuntime ALL DEPENDS ${archives})
