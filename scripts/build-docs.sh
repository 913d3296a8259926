#!/usr/bin/env bash
# Builds each library's DocC catalogue into .build/docs, from the symbol graphs that check-apple.sh leaves. A warning fails it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

rm -rf .build/docs
mkdir -p .build/docs
for catalogue in Sources/Libraries/*/*.docc; do
    name="$(basename "$catalogue" .docc)"
    docc convert "$catalogue" --warnings-as-errors --additional-symbol-graph-dir ".build/apple/graphs-ios/$name" \
        --output-path ".build/docs/$name.doccarchive"
done
echo "The libraries' reference is in .build/docs."
