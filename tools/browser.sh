#!/usr/bin/env bash
# The tests that hand reweave's pictures to other programs: Chromium, Graphviz, xmllint and html-query-plan.
# What they draw, with a screenshot of each page, stays in build/browser.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need chromium fonts-dejavu-core graphviz libxml2-utils
need_npm_packages
build fast reweave write_samples
cd "$root"
rm -rf build/browser
build/fast/bin/write_samples build/browser

# Microsoft's schema is not ours to ship.
schema=${SHOWPLAN_XSD:-../shared/data/showplan/showplanxml.xsd}
if [[ -v SHOWPLAN_XSD || -f $schema ]]; then
  export SHOWPLAN_XSD=$schema
else
  echo "dev: set SHOWPLAN_XSD to a copy of showplanxml.xsd to check exported plans against it too" >&2
fi
node --test --test-reporter=spec "$@" tests/browser/*.test.js
