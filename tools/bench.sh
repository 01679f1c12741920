#!/usr/bin/env bash
# ./dev bench [sim [PART] | harness [PART] | engine [SUITE...] [OPTION...]]: with no argument, all.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

programs=$root/build/fast/bin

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

bench_sim() {
  build fast sim_bench
  "$programs/sim_bench" "$@"
}

bench_harness() {
  build fast harness_bench
  "$programs/harness_bench" "$@"
}

bench_engine() {
  local peers=() path
  need python3 sqlite3
  build fast reweave import_bench
  if path=$(command -v duckdb || conda_program duckdb duckdb-cli duckdb); then peers+=(--duckdb "$path"); fi
  if path=$(conda_program tpch-generator python-duckdb=1.1.3 python); then peers+=(--tpch-python "$path"); fi
  python3 -B "$root/bench/engine/main.py" --programs "$programs" --data "$root/build/bench-data" "${peers[@]}" "$@"
}

case ${1-} in
  '')
    bench_sim
    bench_harness
    bench_engine
    ;;
  sim | harness | engine) "bench_$1" "${@:2}" ;;
  *)
    echo "usage: ./dev bench [sim [PART] | harness [PART] | engine [SUITE...] [OPTION...]]" >&2
    exit 2
    ;;
esac
