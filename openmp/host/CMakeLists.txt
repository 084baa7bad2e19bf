# Static and hidden: each program or shared library carries its own copy.
add_library(xteam-host STATIC
  BFloat16.cpp
  Buffer.cpp
  CarriedInputs.cpp
  Claims.cpp
  CudaDriver.cpp
  CurrentCopies.cpp
  Device.cpp
  DeviceCount.cpp
  DeviceProbe.cpp
  Formulas.cpp
  HeldMappings.cpp
  Launch.cpp
  LaunchChoice.cpp
  LaunchTable.cpp
  MapEntries.cpp
  PinnedResults.cpp
  RowLaunch.cpp
  RunningKernel.cpp
  ScratchPool.cpp
  Settings.cpp
  Shortcuts.cpp
  Startup.cpp
  TableSearch.cpp
  WaveSize.cpp)
set_target_properties(xteam-host PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# It is on the path of every launch, so it is optimised in every build type.
target_compile_options(xteam-host PRIVATE -O2)
target_include_directories(xteam-host PUBLIC . PRIVATE ../include)
target_link_libraries(xteam-host PUBLIC XteamAbi PRIVATE XteamWarnings)

set(literals)
foreach(table h100.txt h200.txt)
  file(READ tables/${table} text)
  string(APPEND literals "{\"${table}\", R\"table(${text})table\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tables/${table})
endforeach()
file(CONFIGURE OUTPUT BuiltInTables.inc CONTENT "@literals@" @ONLY)
target_include_directories(xteam-host PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
