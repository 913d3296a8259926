#!/usr/bin/env bash
# Builds and runs a package of somebody else's, which depends on the committed Hangar by a git URL and a version.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare work
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

git clone --quiet . "$work/hangar"
git -C "$work/hangar" tag 99.0.0
mkdir -p "$work/app/Sources/App"
cd "$work/app"
cat >Package.swift <<MANIFEST
// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "App", platforms: [.macOS(.v14)],
    dependencies: [.package(url: "file://$work/hangar", from: "99.0.0")],
    targets: [
        .executableTarget(
            name: "App",
            dependencies: [.product(name: "HangarMonitor", package: "hangar"), .product(name: "HangarKit", package: "hangar")])
    ])
MANIFEST
cat >Sources/App/main.swift <<'SOURCE'
import Foundation
import HangarKit
import HangarMonitor

let monitor: Monitor = Monitor.start(directory: "reports")
Thread.sleep(forTimeInterval: 0.4)
print("moves:", ListChanges(from: [1, 2, 3], to: [3, 1, 2]).moves.count)
monitor.stop()
SOURCE

swift build >log 2>&1 || { cat log && exit 1; }
if grep -i warning log; then exit 1; fi
[[ "$(.build/debug/App)" == "moves: 1" ]]
grep -qs '"hang"' reports/*.json
# Neither linked nor even included: the compiler lists each header that it read.
declare -r tools='simdjson|xxhash|archive|zstd|sqlite|expat|microhttpd|curl|jpeg|png|heif|crypto|libz\.'
if { ldd .build/debug/App; find .build/debug/ -name '*.d' -exec cat {} +; } | grep -oE "/usr/include/\S*($tools)|lib\S*($tools)\S*\.so"; then
    exit 1
fi
echo "A dependent package builds without a warning, and runs without the tool's libraries."
