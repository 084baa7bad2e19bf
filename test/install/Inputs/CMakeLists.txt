# A user's project, which gets OpenMP from the package PROVIDER.
cmake_minimum_required(VERSION 3.25)
project(User C)
find_package(${PROVIDER} REQUIRED)

add_library(sum STATIC ../../driver/Inputs/sum.c)
target_link_libraries(sum PRIVATE
  $<TARGET_NAME_IF_EXISTS:Xteam::OpenMP>
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)

add_executable(user ../../driver/Inputs/main.c)
target_link_libraries(user PRIVATE sum)
