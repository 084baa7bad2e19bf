add_library(XteamAbi INTERFACE)
target_include_directories(XteamAbi INTERFACE abi)

add_subdirectory(device)
add_subdirectory(host)

file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include"
  "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
add_subdirectory(tune)
