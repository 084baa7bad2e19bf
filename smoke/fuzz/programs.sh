# shellcheck shell=bash
# How a seed becomes a program, for the simulator and for a GPU alike.

fuzz=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=smoke/builds.sh
. "$fuzz/../builds.sh"

# build_harness FOLDER FLAG...
build_harness() {
  xteam-clang++ -fopenmp -O2 "${@:2}" --offload-host-only -c "$fuzz/runs.cpp" -o "$1/runs.o"
}

# level_of SEED
# The periods here and in `run` are coprime, so that all combinations occur. -O3
# is the slowest to build. The host's code is little more than the twins, so it is
# seldom optimised.
level_of() {
  local turns=(2 0 1 1 0)
  echo "${levels[turns[$1 % 5]]}$( (($1 % 7)) && echo " -Xarch_host -O0")"
}

# build_seed BUILDER FOLDER SEED OUTPUT FLAG...
build_seed() {
  local builder=$1 folder=$2 seed=$3 output=$4
  shift 4
  xteam-fuzz-generate "$seed" >"$folder/seed$seed.cpp" &&
    "$builder" "$folder/seed$seed.cpp" "$output" -w -I"$fuzz" "$@" "$folder/runs.o"
}

# for_each_seed FIRST LAST COMMAND
# Runs the command on FUZZ_JOBS cores, or on all, and prints each seed's output in
# one piece.
for_each_seed() {
  local seed running=0 failed=0 jobs=${FUZZ_JOBS:-$(nproc)}
  for ((seed = $1; seed <= $2 || running > 0;)); do
    if ((seed <= $2 && running < jobs)); then
      (
        output=$("$3" "$seed" 2>&1) && exit
        echo "$output"
        exit 1
      ) &
      ((++seed, ++running))
    else
      wait -n || ((++failed))
      ((running--))
    fi
  done
  echo "$(($2 - $1 + 1 - failed)) programs passed, $failed failed"
  ((failed == 0))
}
