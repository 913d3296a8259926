#!/usr/bin/env bash
# Regenerates Sample/dSYMs, Sample/sites.json, Sample/reports and Sample/planted.json from Sample/Shop.
# Needs Swift with its embedded standard library, and Debian's llvm-19 and lld-19.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r root="$PWD"
declare -r work="$root/.build/sample"

require_tools() {
    local tool
    for tool in swiftc gzip ld64.lld-19 dsymutil-19 llvm-objdump-19 llvm-symbolizer-19; do
        if ! command -v "$tool" >/dev/null; then
            echo "sample.sh: $tool is missing. It needs Swift, gzip, llvm-19 and lld-19." >&2
            exit 2
        fi
    done
}

# Builds one release into $work/VERSION: the program, Shop, and its dSYM. Further arguments go to the compiler.
build_release() {
    local -r version="$1"
    shift
    local resources
    resources="$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')"
    mkdir -p "$work/$version"
    # The prefix maps keep the paths of this checkout and this toolchain out of the debug information.
    # A breadcrumb holds a Clang module's signature, which would differ from one checkout to the next.
    swiftc -target arm64-apple-ios18.0 -enable-experimental-feature Embedded -swift-version 6 -warnings-as-errors \
        -wmo -O -g -parse-as-library -module-name Shop "$@" \
        -file-prefix-map "$root=" -file-prefix-map "$resources=toolchain" -Xfrontend -no-clang-module-breadcrumbs \
        -c Sample/Shop/*.swift -o "$work/$version/Shop.o"
    (
        cd "$work/$version"
        # The UUID is a hash of the program, which records its object file's path and time unless told not to.
        # 1.9.0 has the source of 2.0.0, and is linked against an older SDK so that it has a UUID of its own.
        ZERO_AR_DATE=1 ld64.lld-19 -arch arm64 -platform_version ios 18.0 "$([[ "$version" == 1.* ]] && echo 17.0 || echo 18.0)" -undefined dynamic_lookup \
            -dead_strip -oso_prefix . -o Shop Shop.o
        dsymutil-19 Shop -o Shop.app.dSYM
        rm -r Shop.app.dSYM/Contents/Resources/Relocations
    )
}

require_tools
rm -rf "$work"
build_release 1.9.0
build_release 2.0.0
build_release 2.1.0 -D SHOP_2_1
swift run hangar-dev sites "$work" "$work/sites.json"
swift run hangar-dev sample "$work/sites.json" "$work"
gzip -n -9 "$work"/reports/*.jsonl

# Only now, so that a failed run leaves the sample as it was.
rm -rf Sample/dSYMs Sample/reports
mkdir Sample/dSYMs
for version in 1.9.0 2.0.0 2.1.0; do
    cp -R "$work/$version/Shop.app.dSYM" "Sample/dSYMs/Shop-$version.app.dSYM"
done
cp -R "$work/reports" "$work/sites.json" "$work/planted.json" Sample
