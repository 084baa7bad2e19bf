"""What all lit suites share: tools, substitutions and optional features."""

import os
import shlex
import shutil
import subprocess

import lit.formats

config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".hip", ".f90", ".ll", ".test"]
config.excludes = ["Inputs"]
lit_config.maxIndividualTestTime = 300

for name in ("HOME", "ROCM_PATH", "HIP_DEVICE_LIB_PATH", "XTEAM_SIM_SEED", "XTEAM_DISABLE"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["PATH"] = os.pathsep.join(
    [f"{config.xteam_build}/bin", config.llvm_bin, os.environ["PATH"]]
)
# Without this, a region that cannot reach its device runs on the host.
config.environment["OMP_TARGET_OFFLOAD"] = "mandatory"
config.environment["XTEAM_VERIFY"] = "1"

plugin = shlex.quote(f"{config.xteam_build}/lib/libXteamPass.so")
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%plugin", plugin),
    ("%xteam_source", shlex.quote(config.xteam_source)),
    ("%xteam_build", shlex.quote(config.xteam_build)),
    ("%cxx_sim", "xteam-clang++ -fopenmp --xteam-sim"),
    ("%cc_sim", "xteam-clang -fopenmp --xteam-sim"),
    ("%fc_sim", "xteam-flang -fopenmp --xteam-sim"),
]


def installed(program: str) -> bool:
    return shutil.which(program, path=config.environment["PATH"]) is not None


def output_of(*command: str) -> str:
    """What the command prints; empty if it fails."""
    result = subprocess.run(
        command,
        env=config.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return result.stdout if result.returncode == 0 else ""


def can_compile_for(arch: str) -> bool:
    flags = f"-### -fopenmp --offload-arch={arch} -c -x c {os.devnull}".split()
    return installed("xteam-clang") and bool(output_of("xteam-clang", *flags))


gpus = output_of("offload-arch").split()
config.gpu_arch = gpus[0] if gpus and can_compile_for(gpus[0]) else ""
config.substitutions.append(("%gpu_arch", config.gpu_arch))

features = {
    "cuda": can_compile_for("sm_90"),
    "rocm": can_compile_for("gfx1100"),
    "flang": installed("flang"),
    "mpi": installed("mpirun") and installed("mpicxx"),
    "dpkg": installed("dpkg-shlibdeps"),
    "gpu": bool(config.gpu_arch),
}
config.available_features.update(name for name in features if features[name])
