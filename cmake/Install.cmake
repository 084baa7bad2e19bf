# The installed tree and its packages. Every path in the tree is relative, so
# it can be moved.

include(CMakePackageConfigHelpers)
set(package_folder "${PROJECT_BINARY_DIR}/lib/cmake/Xteam")
configure_file(cmake/XteamConfig.cmake "${package_folder}/XteamConfig.cmake"
  COPYONLY)
write_basic_package_version_file("${package_folder}/XteamConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion)

install(TARGETS xteam-clang xteam-info XteamPass XteamChecks xteam-host
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES
  "${PROJECT_BINARY_DIR}/bin/xteam-clang++"
  "${PROJECT_BINARY_DIR}/bin/xteam-flang"
  DESTINATION bin)
install(DIRECTORY
  "${PROJECT_BINARY_DIR}/lib/cmake"
  "${PROJECT_BINARY_DIR}/lib/xteam"
  DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY openmp/include/ DESTINATION include)
install(DIRECTORY docs DESTINATION share/doc/xteam)
install(FILES LICENSE README.md DESTINATION share/doc/xteam)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME xteam)
set(CPACK_PACKAGE_CONTACT "The Xteam project")
set(CPACK_PACKAGE_DESCRIPTION
  "An LLVM 22 pass plugin, a GPU runtime and compiler drivers for OpenMP
reductions across teams, with a simulator for machines without a GPU.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds the shared libraries. It can miss libLLVM, which a run
# path also reaches through a link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-22, clang-tools-22, lld-22, llvm-22, libllvm22, libomp-22-dev, \
liboffload-22-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS flang-22)
include(CPack)
