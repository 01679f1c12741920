#!/usr/bin/env bash
# ./dev bench [sim [PART] | harness [PART] | commands | planner | engine [SUITE...] [OPTION...]]: with no argument, all.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

programs=$root/build/fast/bin

bench_sim() {
  build fast sim_bench
  "$programs/sim_bench" "$@"
}

bench_harness() {
  build fast harness_bench
  "$programs/harness_bench" "$@"
}

bench_commands() {
  need jq sqlite3
  build fast reweave
  "$root/tools/fuzzers.sh" fast
  "$root/bench/commands.sh" "$programs/reweave" "$root/build/bench-commands"
}

bench_planner() {
  build fast planner_bench
  "$programs/planner_bench"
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
    for part in sim harness commands planner engine; do "bench_$part"; done
    ;;
  sim | harness | commands | planner | engine) "bench_$1" "${@:2}" ;;
  *)
    echo "usage: ./dev bench [sim [PART] | harness [PART] | commands | planner | engine [SUITE...] [OPTION...]]" >&2
    exit 2
    ;;
esac
