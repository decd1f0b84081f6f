#!/usr/bin/env bash
# Builds build/klaxon, installing what that needs, and scans the bundled example.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

require "${build_needs[@]}"
echo "Building build/klaxon" >&2
cmake -B build >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null

printf '\n$ build/klaxon scan examples/incident.log\n\n'
build/klaxon scan examples/incident.log
