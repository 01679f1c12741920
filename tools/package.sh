#!/usr/bin/env bash
# Makes a .deb and a tarball in build/fast, with the fuzz targets.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need dpkg-dev file
"$root/tools/fuzzers.sh"
build fast package
