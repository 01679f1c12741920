#!/usr/bin/env bash
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need clang-format-22
cd "$root"
cpp_sources "$@" | xargs -0 clang-format-22 -i
(($# > 0)) || check_scripts --write
