configure_file(../lit.site.cfg.py.in lit.site.cfg.py @ONLY)


xteam_add_unit_test(HostTests
  CudaDriverTests.cpp FormulaTests.cpp LaunchChoiceTests.cpp LaunchTableTests.cpp
  MapEntryTests.cpp RowLaunchTests.cpp)
target_link_libraries(HostTests PRIVATE xteam-host)
