#!/usr/bin/env bash
# Builds the fuzz targets in the named builds. With none named: the fast build, and any other that exists, so that none is stale.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

builds=("$@")
if ((${#builds[@]} == 0)); then
  builds=(fast)
  for name in asan tsan; do
    [[ ! -d $root/build/libexec/reweave/$name ]] || builds+=("$name")
  done
fi
for name in "${builds[@]}"; do
  case $name in
    fast) build fuzz fuzzers ;;
    asan | tsan) build "$name" fuzzers ;;
    *)
      echo "dev: the builds are fast, asan and tsan, not $name" >&2
      exit 2
      ;;
  esac
done
