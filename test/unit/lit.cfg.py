"""The GoogleTest programs, which lit finds in the build tree."""

import lit.formats

config.name = "unit"
config.test_source_root = config.test_exec_root
config.test_format = lit.formats.GoogleTest(".", "Tests")
