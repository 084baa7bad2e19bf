# Set-up that the scripts share. They source this file and then work in the
# project's top folder.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

llvm=${XTEAM_LLVM:-/usr/lib/llvm-22}

fail() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "sudo is missing; run this as root: $*"
  fi
}

# Debian 12 has LLVM 22 in its security archive, which a minimal root lacks.
add_security_archive() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' | sed -n 1p)
  [[ $mirror ]] || fail "apt knows no Debian mirror; check /etc/apt/sources.list"
  echo "Adding Debian's security archive, which holds LLVM 22, as $list"
  echo "deb ${mirror%/}-security bookworm-security main" | as_root tee "$list"
  as_root apt-get -qq update
}

# Installs those of the packages that are missing, on Debian 12 only.
install_packages() {
  grep -qsx VERSION_CODENAME=bookworm /etc/os-release || return 0
  local package missing=()
  for package in "$@"; do
    [[ ${XTEAM_LLVM:-} && $package == *-22* ]] && continue
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get -qq update
  [[ ${XTEAM_LLVM:-} || $(apt-cache madison clang-22) ]] || add_security_archive
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# Fails with the names of all the programs that are missing.
require() {
  local program missing=()
  for program in "$@"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  ((${#missing[@]} == 0)) ||
    fail "missing: ${missing[*]}. Xteam needs CMake 3.25, Ninja, Boost.Context" \
      "and LLVM 22 with clang, lld, OpenMP and offload; XTEAM_LLVM names LLVM's folder."
}

# Usage: build_xteam TESTS [PACKAGE...], where TESTS is ON or OFF.
build_xteam() {
  local tests=$1
  shift
  install_packages cmake ninja-build libboost-context-dev clang-22 \
    clang-tools-22 libclang-22-dev lld-22 llvm-22-dev \
    libomp-22-dev liboffload-22-dev "$@"
  require cmake ninja "$llvm"/bin/{clang,clang++,clang-linker-wrapper,ld.lld,opt}
  if [[ -f build/CMakeCache.txt ]]; then
    [[ $tests == OFF ]] || cmake -B build -DXTEAM_BUILD_TESTS=ON >/dev/null
  else
    cmake -S . -B build -G Ninja -DXTEAM_BUILD_TESTS="$tests" >/dev/null
  fi
  cmake --build build --parallel "$(nproc)"
}
