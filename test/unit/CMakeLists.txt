configure_file(../lit.site.cfg.py.in lit.site.cfg.py @ONLY)


xteam_add_unit_test(HostTests
  CudaDriverTests.cpp LaunchChoiceTests.cpp LaunchTableTests.cpp MapEntryTests.cpp)
target_link_libraries(HostTests PRIVATE xteam-host)
