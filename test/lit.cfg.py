"""Tests of the passes, the drivers, the libraries and the simulator."""

config.name = "test"
