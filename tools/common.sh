# shellcheck shell=bash
# Shared by ./dev and the scripts beside this one. All that it prints goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(ninja-build ccache mold libboost-context-dev libcli11-dev libgmock-dev libgtest-dev libpugixml-dev
  librapidcheck-dev libsqlite3-dev libtcmalloc-minimal4 libxxhash-dev nettle-dev nlohmann-json3-dev relacy-dev)
clang_packages=(clang-22 libclang-rt-22-dev llvm-22)

# Spares compilers most of their page faults, which are dear in a virtual machine.
huge_pages=glibc.malloc.hugetlb=1

# Lets every checkout share one cache of compiled files.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# need PACKAGE...: installs those that are missing.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "dev: this is not Debian; it needs the equivalents of: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "dev: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# need_version NAME LEAST PROGRAM: stops unless the program is that version or later. Debian 12 has none so new to install.
need_version() {
  local found
  found=$("$3" --version 2>/dev/null | sed -nE '1s/.*[ v]([0-9]+(\.[0-9]+)+).*/\1/p') || true
  printf '%s\n' "$2" "$found" | sort --check=quiet --version-sort && return
  echo "dev: reweave needs $1 $2 or later, and the $3 on PATH is ${found:-missing}. docs/building.md says where to get it." >&2
  exit 2
}

# Installs the packages in tests/browser/package-lock.json if they are stale.
need_npm_packages() {
  need_version Node.js 26 node
  local folder=$root/tests/browser
  if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
    npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund >&2 </dev/null
  fi
}

# check_scripts [OPTION...]: lints the pages' scripts and styles, and checks their formatting.
check_scripts() {
  need_npm_packages
  (cd "$root" && tests/browser/node_modules/.bin/biome check --error-on-warnings "$@" >&2)
}

# conda_program FOLDER PACKAGE PROGRAM: prints the program's path, installing it from conda-forge under build/ if need be.
# It fails if micromamba is not there to do that.
conda_program() {
  local prefix=$root/build/$1
  if [[ ! -x $prefix/bin/$3 ]]; then
    command -v micromamba >/dev/null || return
    echo "dev: installing $2 into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$2" >&2 || return
  fi
  echo "$prefix/bin/$3"
}

# configure PRESET. Warnings are errors if REWEAVE_WERROR is 1.
configure() {
  local folder=$root/build/$1 werror=${REWEAVE_WERROR:-0}
  need_version GCC 16 g++
  need_version CMake 4.4 cmake
  need "${build_packages[@]}"
  [[ $1 == fast ]] || need "${clang_packages[@]}"
  if [[ ! $folder/build.ninja -nt $root/CMakePresets.json ]] || ! grep -qx "REWEAVE_WERROR:BOOL=$werror" "$folder/CMakeCache.txt"; then
    cmake -S "$root" --preset "$1" --fresh -DREWEAVE_WERROR="$werror" --log-level=WARNING >/dev/null
  fi
}

# build PRESET [TARGET...]. Two at once take turns.
build() (
  mkdir -p "$root/build"
  exec 9>"$root/build/$1.lock"
  flock 9
  configure "$1"
  GLIBC_TUNABLES=$huge_pages ninja -C "$root/build/$1" -j "$(nproc)" "${@:2}" >&2 </dev/null
)

# cpp_sources [FOLDER...]: the project's C++ files, relative to the root and ended by NULs.
cpp_sources() {
  (cd "$root" && find "${@:-.}" \( -path './build*' -o -path './.*' \) -prune -o \( -name '*.h' -o -name '*.cpp' \) -print0)
}
