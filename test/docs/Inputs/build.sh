#!/usr/bin/env bash
# Builds each example for the simulator, and runs those that are programs.
set -eu

for file in "$@"; do
  # A pattern that matched nothing.
  [[ -e $file ]] || continue
  echo "$file"
  options=(-O1 -fopenmp --offload-arch=gfx90a --xteam-sim)
  case $file in
  *.c) compiler=xteam-clang ;;
  *.cpp) compiler=xteam-clang++ ;;
  *.f90) compiler=xteam-flang ;;
  *.cu)
    xteam-clang++ --offload-arch=sm_90 -c "$file"
    continue
    ;;
  esac
  if grep -qE '^(int main\(|program )' "$file"; then
    "$compiler" "${options[@]}" "$file" -o example
    ./example
  else
    "$compiler" "${options[@]}" -c "$file"
  fi
done
