add_library(XteamAbi INTERFACE)
target_include_directories(XteamAbi INTERFACE abi)

add_subdirectory(device)
add_subdirectory(host)
