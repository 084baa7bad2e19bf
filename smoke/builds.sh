# shellcheck shell=bash
# How smoke programs are built, for the simulator and for a GPU alike.

# shellcheck disable=SC2034
targets=(sm_90 gfx90a gfx1100)
# shellcheck disable=SC2034
levels=("-O0 -g" "-O2" "-O3 -g")

# build SOURCE OUTPUT FLAG...
build() {
  local source=$1 output=$2
  shift 2
  case $source in
  *.c) xteam-clang -fopenmp "$@" "$source" -lm -o "$output" ;;
  *.cpp) xteam-clang++ -fopenmp "$@" "$source" -o "$output" ;;
  *.f90)
    mkdir -p "$output.modules"
    xteam-flang -fopenmp -fopenmp-version=52 \
      -J "$output.modules" "$@" \
      "$source" -o "$output" && rm -r "$output.modules"
    ;;
  esac
}
