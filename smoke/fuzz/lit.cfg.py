"""A short run of the differential fuzzer."""

import os

config.name = "fuzz"
config.suffixes = [".test"]
config.environment["PATH"] += os.pathsep + config.test_exec_root
