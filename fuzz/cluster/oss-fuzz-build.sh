#!/usr/bin/env bash
# Builds the fuzz targets into $OUT by OSS-Fuzz's conventions: $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE say how.
set -euo pipefail
: "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"

source=$(cd "$(dirname "$0")/../.." && pwd)
work=${WORK:-$source/build}/oss-fuzz
cmake -S "$source" -B "$work" -DCMAKE_BUILD_TYPE=None -DREWEAVE_FUZZ_BUILD=asan -DREWEAVE_FUZZ_FOLDER="$work/targets"
cmake --build "$work" --target fuzzers --parallel "$(nproc)"
for corpus in "$source"/fuzz/corpus/*; do
  name=reweave-fuzz-$(basename "$corpus")
  cp "$work/targets/asan/$name" "$OUT"
  (cd "$corpus" && cmake -E tar cf "$OUT/${name}_seed_corpus.zip" --format=zip .)
done
