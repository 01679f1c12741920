#!/usr/bin/env bash
# Checks the formatting, and runs clang-tidy on each unit of the ASan build. A unit that passed is remembered by its content.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

passed=${XDG_CACHE_HOME:-$HOME/.cache}/reweave/lint
database=build/asan/compile_commands.json

# The command, the checks and every project file that a unit reads, wherever the checkout lies.
fingerprint() {
  local command files
  command=$(jq -r --arg file "$1" 'first(.[] | select(.file == $file)).command' "$database")
  mapfile -t files < <(eval "${command% -o *} -MM $(printf %q "$1")" | xargs -n 1 | grep -F "$root/")
  {
    clang-tidy-22 --version | grep version
    echo "$command"
    cat .clang-tidy "${files[@]}"
  } | sed "s|$root||g" | sha256sum | cut -d ' ' -f 1
}

tidy() {
  local mark report
  mark=$passed/$(fingerprint "$1")
  [[ ! -e $mark ]] || return 0
  echo "clang-tidy $(basename "$1")" >&2
  if ! report=$(clang-tidy-22 --quiet --config-file=.clang-tidy -p build/asan "$1" 2>&1); then
    echo "$report"
    return 1
  fi
  touch "$mark"
}

# units [FOLDER...]: the translation units that hold sources from the folders.
units() {
  local unit folder
  jq -r '.[].file' "$database" | sort -u | while read -r unit; do
    for folder in "${@:-}"; do
      if [[ $unit == "$root/$folder"* ]] || grep -qF "#include \"$root/$folder" "$unit"; then
        echo "$unit"
        break
      fi
    done
  done
}

check_python() {
  local ruff
  need mypy
  ruff=$(command -v ruff || conda_program ruff ruff ruff) || { echo "dev: install ruff, or micromamba to fetch it" >&2 && exit 1; }
  "$ruff" check --quiet --no-cache bench
  "$ruff" format --quiet --no-cache --check bench
  mypy --strict --no-error-summary --cache-dir=build/mypy bench/engine
}

need clang-format-22 clang-tidy-22 jq shellcheck
cd "$root"
cpp_sources "$@" | xargs -0 clang-format-22 --dry-run --Werror
(($# > 0)) || shellcheck --source-path=tools --external-sources dev .ci/run tools/*.sh bench/*.sh
(($# > 0)) || check_scripts --diagnostic-level=warn
(($# > 0)) || check_python
build asan props/known_probes.cpp # The one source that the build writes.
mkdir -p "$passed"
export -f fingerprint tidy
export root passed database GLIBC_TUNABLES=$huge_pages
# shellcheck disable=SC2016  # The inner shell expands it.
units "$@" | xargs -d '\n' -r -n 1 -P "$(nproc)" bash -euo pipefail -c 'tidy "$0"'
