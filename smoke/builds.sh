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

# Like `build`, but also fails if other kernels are fused than SOURCE expects.
build_and_check_fused() {
  local source=$1 log=$2.log status=0
  if [[ " $* " == *" --xteam-plain "* ]]; then
    build "$@"
    return
  fi
  build "$@" -Rpass=xteam-reduce -Rpass-missed=xteam-reduce 2>"$log" || status=$?
  if ((status == 0)); then
    "$(dirname "${BASH_SOURCE[0]}")/check-fused" "$log" "$source" >&2 || status=$?
  else
    grep -v ': remark: ' "$log" >&2
  fi
  rm "$log"
  return "$status"
}

# add_runner FOLDER PROGRAM
# Makes FOLDER/run, with the libraries that programs like this one need.
add_runner() {
  local folder=$1 program=$2 library
  mkdir -p "$folder/lib"
  # libomp and libomptarget also open each other by their unversioned names.
  ldd "$program" | awk '$1 !~ /^lib(c|m)\.so/ && $3 ~ /^\// { print $3 }' |
    xargs -d '\n' cp -L -t "$folder/lib"
  for library in libomp libomptarget; do
    ln -sf "$(basename "$folder/lib/$library".so.*)" "$folder/lib/$library.so"
  done
  cp "$(dirname "${BASH_SOURCE[0]}")/gpu/run" "$folder"
}
