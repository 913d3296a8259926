#!/usr/bin/env bash
# Usage: test-static.sh HANGAR
# Builds a program that has the runtime and a package linked into it, and checks whom HANGAR blames for its hangs.
# A second program shows that the monitor brings in no more of Foundation than its essentials.
set -euo pipefail

declare hangar root work
hangar="$(realpath "$1")"
root="$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/Locks/Sources/Locks" "$work/Server/Sources/Server" "$work/Server/Sources/Lean"
cd "$work/Locks"
cat >Package.swift <<'MANIFEST'
// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "Locks", products: [.library(name: "Locks", targets: ["Locks"])], targets: [.target(name: "Locks")])
MANIFEST
cat >Sources/Locks/Gate.swift <<'SOURCE'
import Dispatch

public enum Gate {
    @inline(never) public static func wait() { _ = DispatchSemaphore(value: 0).wait(timeout: .now() + 0.6) }

    public static func waitLater() { DispatchQueue.main.async { wait() } }
}
SOURCE
git init --quiet
git add .
git -c user.name=Test -c user.email=test@example.com commit --quiet --message "Add the gate"
git tag 1.0.0

cd "$work/Server"
cat >Package.swift <<MANIFEST
// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "Server",
    dependencies: [.package(name: "hangar", path: "$root"), .package(url: "file://$work/Locks", from: "1.0.0")],
    targets: [
        .executableTarget(name: "Server", dependencies: ["Locks", .product(name: "HangarMonitor", package: "hangar")]),
        .executableTarget(name: "Lean", dependencies: [.product(name: "HangarMonitor", package: "hangar")]),
    ])
MANIFEST
cat >Sources/Server/main.swift <<'SOURCE'
import Foundation
import HangarMonitor
import Locks

@inline(never) func waits() {
    Gate.wait()
    print("waited")
}

@inline(never) func formats() {
    let end = Date() + 0.6
    while Date() < end {
        let formatter = DateFormatter()
        formatter.dateStyle = .long
        _ = formatter.string(from: end).map(String.init).sorted()
    }
}

let monitor = Monitor.start(directory: "reports")
let steps: [@Sendable () -> Void] = [waits, formats, Gate.waitLater, { exit(0) }]
for (number, step) in steps.enumerated() {
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.5 + 2 * Double(number), execute: step)
}
RunLoop.main.run()
SOURCE
printf 'import HangarMonitor\nMonitor.start(directory: "lean")\n' >Sources/Lean/main.swift

swift build -c release --static-swift-stdlib >log 2>&1 || { cat log && exit 1; }
.build/release/Server >/dev/null

# Foundation's locale data alone is 40 MB.
.build/release/Lean
compgen -G 'lean/*summary*' >/dev/null
nm .build/release/Lean >symbols
if grep -m 1 -E 'icudt|[$]s10Foundation[0-9]' symbols; then exit 1; fi

# The functions that are blamed for a tenth of the hang time or more.
blamed() {
    "$hangar" report reports --symbols .build/release/Server --strict --all "$@" | tee page |
        sed -nE 's/^ +[0-9]{2,3}%  (.*) in Server$/\1/p' | LC_ALL=C sort | paste -sd ' '
}

[[ "$(blamed --mine Locks)" == "formats() static Gate.wait()" ]] || { cat page && exit 1; }
[[ "$(blamed)" == "formats() static Gate.wait() waits()" ]] || { cat page && exit 1; }
grep -q "The work was done in the package Locks" page
if "$hangar" show reports --symbols .build/release/Server --all | grep -E '[$]s[sS0-9]'; then exit 1; fi
echo "In a static program, the blame passes over the runtime and the package."
