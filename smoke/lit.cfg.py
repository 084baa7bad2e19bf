"""Whole programs that check themselves. Each goes through smoke/simulate."""

import os

import lit.formats

config.name = "smoke"
config.excludes = ["fuzz", "gpu"]
config.test_format = lit.formats.ShTest(
    execute_external=True, preamble_commands=["%xteam_source/smoke/simulate %s %t"]
)

if "XTEAM_SMOKE" in os.environ:
    config.environment["XTEAM_SMOKE"] = os.environ["XTEAM_SMOKE"]
