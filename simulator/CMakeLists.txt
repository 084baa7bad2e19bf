find_package(Boost 1.70 REQUIRED CONFIG COMPONENTS context)
find_library(XTEAM_OMPTARGET omptarget HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

# The engine, which programs link. One per process serves all images.
add_library(XteamSim SHARED
  engine/AMDGPU.cpp
  engine/DeviceMemory.cpp
  engine/Faults.cpp
  engine/Fibers.cpp
  engine/HostPlugin.cpp
  engine/Launch.cpp
  engine/Math.cpp
  engine/Meetings.cpp
  engine/Memory.cpp
  engine/NVPTX.cpp
  engine/Reach.cpp
  engine/Scheduler.cpp
  engine/Services.cpp
  engine/Settings.cpp
  engine/Stack.cpp
)
# As one unit, the steps of a switch between threads inline into each other.
set_target_properties(XteamSim PROPERTIES
  OUTPUT_NAME xteam-sim
  CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
)
target_compile_options(XteamSim PRIVATE -O2 -march=x86-64-v2 -fno-plt)
target_include_directories(XteamSim PRIVATE .)
target_link_libraries(XteamSim PRIVATE XteamAbi
  Boost::context ${XTEAM_OMPTARGET} ${CMAKE_DL_LIBS} XteamWarnings)
# Its signal handlers outlive any library that brought it in.
target_link_options(XteamSim PRIVATE LINKER:-z,nodelete)
set_target_properties(XteamSim PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
install(TARGETS XteamSim LIBRARY DESTINATION lib)

# The stand-in for both vendors' device linkers, which clang finds through -B.
add_executable(XteamSimLink
  link/AbsentLanes.cpp
  link/Calls.cpp
  link/Checks.cpp
  link/Convergence.cpp
  link/DataLayout.cpp
  link/Launchers.cpp
  link/Lowering.cpp
  link/Main.cpp
  link/SharedMemory.cpp
  link/Stack.cpp
  link/Steps.cpp
)
set_target_properties(XteamSimLink PROPERTIES
  OUTPUT_NAME ld.lld
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/xteam/sim"
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
)
# Images call maths, memcpy and arithmetic helpers.
set(host_libraries)
foreach(name libm.so.6 libc.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH "${path}" path)
  list(APPEND host_libraries "\"${path}\"")
endforeach()
list(JOIN host_libraries "," host_libraries)
target_compile_definitions(XteamSimLink PRIVATE
  XTEAM_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}"
  XTEAM_SIM_ENGINE="../../$<TARGET_FILE_NAME:XteamSim>"
  XTEAM_HOST_LIBRARIES=${host_libraries}
)
target_compile_options(XteamSimLink PRIVATE -O0)
target_include_directories(XteamSimLink PRIVATE .)
target_link_libraries(XteamSimLink PRIVATE XteamAbi XteamLLVM)
add_dependencies(XteamSimLink XteamSim)
add_custom_command(TARGET XteamSimLink POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink ld.lld
          $<TARGET_FILE_DIR:XteamSimLink>/clang-nvlink-wrapper
  VERBATIM
)
