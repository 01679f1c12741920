#!/usr/bin/env bash
# Runs a campaign's corpus once, and prints the share of lines reached in the folders where concurrency bugs lie.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

corpus=$(realpath -e "${1:?usage: ./dev coverage CAMPAIGN}/corpus")
need jq
build coverage fuzzers
cd "$root/build/coverage"
rm -f ./*.profraw

# Every target links the same engine, so one program's mapping serves for all.
program=targets/coverage/reweave-fuzz
for target in plans graphs sql; do
  [[ -d $corpus/$target ]] || continue
  echo "dev: running the corpus of $target" >&2
  # As a campaign's job, a target goes on past an input that fails.
  REWEAVE_FUZZ_JOB=$PWD LLVM_PROFILE_FILE=$target.profraw "$program-$target" -runs=0 "$corpus/$target" 2>"$target.log" ||
    { tail "$target.log" >&2 && exit 1; }
done
llvm-profdata-22 merge ./*.profraw -o all.profdata
llvm-cov-22 show "$program-plans" -instr-profile=all.profdata -format=html -output-dir=html
llvm-cov-22 export "$program-plans" -instr-profile=all.profdata -summary-only | jq --raw-output '
  .data[0].files as $files | ("engine/parallel", "engine/operators", "engine/planner") as $folder
  | [$files[] | select(.filename | contains("/\($folder)/")).summary.lines]
  | (map(.covered) | add) as $reached | (map(.count) | add) as $all
  | "\($folder): \($reached) of \($all) lines, \($reached * 1000 / $all | floor / 10)%"'
echo "dev: each line is shown in $PWD/html/index.html" >&2
