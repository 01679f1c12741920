#!/usr/bin/env bash
# Plants each defect in a scratch copy of the checkout, and hunts it from an empty corpus with the default settings.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

usage() {
  cat >&2 <<'END'
usage: ./dev mutants [OPTION...] [PATCH...]

The patch "control" is the engine as it is. With no patch: the control, and every patch in tests/mutants.

  --check          only check that the patches apply
  --seeds N        hunts for each patch (5)
  --time TIME      the cap on the CPU time of one hunt (60s)
  --builds LIST    the builds of the fuzz targets to mix ("fast asan tsan")
  --baseline       also hunt with every schedule left to OS threads
  --keep           shrink a finding into traces/regressions, for a patch whose trace there is missing or passes
END
  exit 2
}

only_check=false baseline=false keep=false seeds=5 time=60s builds=(fast asan tsan) patches=()
while (($# > 0)); do
  case $1 in
    --check) only_check=true ;;
    --baseline) baseline=true ;;
    --keep) keep=true ;;
    --seeds) seeds=${2:?} && shift ;;
    --time) time=${2:?} && shift ;;
    --builds) read -ra builds <<<"${2:?}" && shift ;;
    -*) usage ;;
    control) patches+=(control) ;;
    *) patches+=("$(realpath -e "$1")") ;;
  esac
  shift
done
((${#patches[@]} > 0)) || patches=(control "$root"/tests/mutants/*/*.patch)

need patch
for patch in "${patches[@]}"; do
  [[ $patch == control ]] || patch --dry-run --force --quiet --strip=1 --directory="$root" --input="$patch" >&2 ||
    { echo "dev: $patch does not apply" >&2 && exit 1; }
done
! $only_check || exit 0

scratch=$root/build/mutants
need jq rsync
build fast reweave

# plant PATCH. Files are compared by content and get new times, so that only what differs is built again.
plant() {
  mkdir -p "$scratch/source"
  rsync --recursive --perms --checksum --delete --exclude='/build*' --exclude=/.git --exclude=/out --exclude=node_modules --exclude=biome.json \
    "$root/" "$scratch/source"
  [[ $1 == control ]] || patch --force --quiet --no-backup-if-mismatch --strip=1 --directory="$scratch/source" --input="$1"
  "$scratch/source/dev" fuzzers "${builds[@]}" 2>"$scratch/build.log" || { tail -n 40 "$scratch/build.log" >&2 && exit 1; }
}

# hunt FOLDER [OPTION...]: prints "found, median CPU seconds, median schedules, kind" over the seeds.
# It stops once most have missed, which settles the median.
hunt() {
  local seed status misses=0
  rm -rf "$1"
  for ((seed = 1; seed <= seeds && 2 * misses <= seeds; ++seed)); do
    status=0
    "$root/build/fast/bin/reweave" fuzz --programs "$scratch/source/build/libexec/reweave" --out "$1/$seed" --seed "$seed" \
      --cpu-time "$time" --jobs 1 --empty-corpus --stop-at-finding --json "${builds[@]/#/--build=}" "${@:2}" 2>"$scratch/hunt.log" ||
      status=$?
    ((status <= 1)) || { cat "$scratch/hunt.log" >&2 && exit 1; }
    ((status == 1)) || misses=$((misses + 1))
  done | jq --slurp --raw-output '
    def median(field): map(field) | sort | .[length / 2 | floor];
    (map(select(.findings != [])) | length) as $found
    | (if 2 * $found > length then "" else ">" end) as $capped
    | ["\($found)/\(length)", "\($capped)\(median(.cpu_seconds) * 1000 | round / 1000)", "\($capped)\(median(.schedules))",
       (map(.findings[].kind) | unique | join(",") | sub("^$"; "none"))] | @tsv'
}

# regression NAME: prints what the patched engine does with that defect's trace.
regression() {
  local trace=$root/traces/regressions/$1.json finding preset patched
  finding=$(find "$scratch/hunts/$1" -name trace.json -printf '%s %h\n' | sort -n | sed -n '1s/^[0-9]* //p')
  if [[ -z $finding ]] || { ! $keep && [[ ! -e $trace ]]; }; then
    echo none
    return
  fi
  fails() { [[ $("$patched" replay "$trace" --nearby 200 --out "$scratch/out" >/dev/null 2>&1 || echo $?) == 1 ]]; }
  # A failure may need the sanitizer that found it. A memory error may need ASan, whichever build met it first.
  for preset in "$(jq --raw-output '.build | sub("fast"; "fuzz")' "$finding/finding.json")" asan; do
    (root=$scratch/source && CCACHE_BASEDIR=$root && build "$preset" reweave) 2>>"$scratch/build.log"
    patched=$scratch/source/build/$preset/bin/reweave
    if $keep && ! fails; then "$patched" shrink "$finding/trace.json" --time 20s --output "$trace" >>"$scratch/build.log" 2>&1; fi
    if fails; then
      echo fails
      return
    fi
  done
  echo PASSES
}

row_format='%-30s %5s %8s %10s  %-6s  %-30s %5s %8s %10s\n'
heading=(defect found 'CPU s' schedules trace 'found as')
! $baseline || heading+=('on OS' 'CPU s' schedules)
# shellcheck disable=SC2059
printf "$row_format" "${heading[@]}"
status=0 times=()
for patch in "${patches[@]}"; do
  name=$(basename "$patch" .patch)
  plant "$patch"
  read -r found seconds schedules kinds < <(hunt "$scratch/hunts/$name")
  trace=$(regression "$name")
  expected=$seeds
  [[ $patch != control ]] || expected=0
  [[ $found == "$expected/"* && $trace != PASSES ]] || status=1
  on_threads=()
  if $baseline && [[ $patch != control ]]; then
    read -ra on_threads < <(hunt "$scratch/baselines/$name" --os-threads | cut -f 1-3)
    ! grep -q '^Needs: a schedule' "$patch" || times+=("${on_threads[1]#>} ${seconds#>}")
  fi
  # shellcheck disable=SC2059
  printf "$row_format" "$name" "$found" "$seconds" "$schedules" "$trace" "$kinds" "${on_threads[@]}"
done
((${#times[@]} == 0)) || printf '%s\n' "${times[@]}" |
  awk '{ sum += log($1 / $2) } END { printf "\nOS threads take %.1fx the CPU time: geometric mean of %d that need a schedule\n", exp(sum / NR), NR }'
echo "dev: the campaigns are in $scratch/hunts" >&2
exit $status
