#!/usr/bin/env bash
# check-apple-types.sh ios|macos C-HEADERS: type-checks the app libraries and the manual's Swift for one of Apple's systems.
# The standard library's declarations and libc's are real. The frameworks' are ours, in Tests/AppleSDK.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r system="$1" headers="$2"
declare -r triple="arm64-apple-$system"
declare -r sdk="$PWD/Tests/AppleSDK"
toolchain="$(dirname "$(readlink -f "$(command -v swiftc)")")/../lib/swift"
scratch="$PWD/.build/apple/$system-$(swiftc --version 2>&1 | cksum | cut -d ' ' -f 1)"
declare -r toolchain scratch
# The public declarations and their comments, for build-docs.sh.
declare -r graphs="$PWD/.build/apple/graphs-$system"

frameworks=(Darwin ObjectiveC Dispatch CoreFoundation Foundation CoreGraphics ImageIO QuartzCore MetricKit SwiftUI XCTest Testing)
if [[ "$system" == ios ]]; then
    declare -r target="${triple}17.0" platform=iPhoneOS
    frameworks+=(UIKit BackgroundTasks)
else
    declare -r target="${triple}14.0" platform=MacOSX
    frameworks+=(AppKit)
fi

# These lie deep, since the compiler takes a module that is near either for one of the system's.
declare -r root="$scratch/$platform.platform/Developer/SDKs/$platform.sdk" resources="$scratch/toolchain/usr/lib/swift"
declare -ra flags=(
    -target "$target" -sdk "$root" -resource-dir "$resources" -module-cache-path "$scratch/cache"
    -I "$scratch/standard" -I "$scratch/modules"  -I "$sdk/include"
    -disable-objc-attr-requires-foundation-module -plugin-path "$toolchain/host/plugins"
    -in-process-plugin-server-path "$toolchain/host/libSwiftInProcPluginServer.so"
)
declare -ra strict=(-swift-version 6 -warnings-as-errors -D HANGAR_CHECK_ALL)

# The toolchain describes its standard library in text, with Apple's availability marks, so that compiles for Apple too.
build_standard_module() {
    local -r name="$1"
    local -r source="$scratch/$name.swiftinterface"
    [[ ! -f "$scratch/standard/$name.swiftmodule" ]] || return 0
    # What goes is Linux's own, or code that only deploying to an older system would need.
    sed -E -e "/^\/\/ swift-module-flags:/{s/-target [^ ]+/-target $target/; s/ -(disable-objc-interop|static)\b//g;}" \
        -e '/^\/\/ swift-module-flags:/s/ -O / -Onone -disable-availability-checking /' \
        -e '/^import Glibc/d; s/@_?backDeploy(ed)?\([^)]*\)//; /self = _stdlib_(remainder|squareRoot)l\(/d' \
        "$toolchain/linux/$name.swiftmodule/$(uname -m)-unknown-linux-gnu.swiftinterface" >"$source"
    [[ "$name" != Swift ]] || cat "$sdk/Swift.addition" >>"$source"
    swiftc -frontend -compile-module-from-interface -parse-stdlib -module-name "$name" -target "$target" \
        -resource-dir "$resources" -module-cache-path "$scratch/cache" -I "$scratch/standard" \
        "$source" -o "$scratch/standard/$name.swiftmodule"
}

build_framework() {
    local -r name="$1"
    local -r source="$scratch/$name.swiftinterface"
    {
        echo '// swift-interface-format-version: 1.0'
        echo "// swift-module-flags: -target $target -swift-version 5 -module-name $name -enable-library-evolution" \
            -disable-objc-attr-requires-foundation-module
        echo 'import Swift; import _Concurrency'
        cat "$sdk/$name.swiftinterface"
    } >"$source"
    swiftc -frontend -compile-module-from-interface "${flags[@]}" -module-name "$name" \
        "$source" -o "$scratch/modules/$name.swiftmodule"
}

check_library() {
    local -r name="$1"
    local files
    mkdir -p "$graphs/$name"
    mapfile -t files < <(find "Sources/Libraries/$name" -name '*.swift')
    swiftc -frontend -emit-module "${flags[@]}" "${strict[@]}" -parse-as-library -package-name hangar -module-name "$name" \
        -emit-symbol-graph -emit-symbol-graph-dir "$graphs/$name" "${files[@]}" -o "$scratch/modules/$name.swiftmodule"
}

# As far as SIL, since races and unassigned values are found only there.
check_program() { swiftc -frontend -emit-sil "${flags[@]}" "${strict[@]}" -module-name App -o /dev/null "$@"; }

# A page's Swift is one program. A block that names a package is a line of a manifest.
check_page() {
    local -r page="$1"
    local -r main="$scratch/main.swift"
    awk '/^```$/ { if (block !~ /\.package\(/) printf "%s", block; block = ""; inside = 0 }
         inside { block = block $0 "\n" }
         /^```swift$/ { inside = 1 }' "$page" >"$main"
    [[ -s "$main" ]] || return 0
    for isolation in nonisolated MainActor; do
        check_program -default-isolation "$isolation" "$main" Tests/Manual/App.swift || {
            echo "That is the Swift of $page, for $target, with $isolation as the default." >&2
            faults=$((faults + 1))
        }
    done
}

expect_refusal() {
    local -r file="$1"
    local said
    if said="$(check_program -parse-as-library "$file" 2>&1)" || ! grep -q "error: .*$(sed -n '1s|^// ||p' "$file")" <<<"$said"; then
        echo "The mistake in $file was not found for $target. $said" >&2
        return 1
    fi
}

rm -rf "$scratch/modules" "$graphs"
mkdir -p "$scratch/standard" "$scratch/modules" "$root/usr" "$resources"
ln -sfn "$headers" "$root/usr/include"
for folder in shims clang apinotes; do ln -sfn "$toolchain/$folder" "$resources/$folder"; done
echo "module CHangarSystem { header \"$PWD/Sources/Libraries/CHangarSystem/include/CHangarSystem.h\" }" >"$scratch/modules/module.modulemap"

for name in Swift SwiftOnoneSupport _Concurrency _StringProcessing Observation; do build_standard_module "$name"; done
for name in "${frameworks[@]}"; do build_framework "$name"; done
for name in Platform Lifecycle Kit Images Monitor Upload Testing Apple; do check_library "Hangar$name"; done
faults=0
for page in README.md docs/*/*.md Sources/Libraries/*/*.docc/*.md; do check_page "$page"; done
[[ "$faults" == 0 ]]
for file in "$sdk"/Mistakes/*.swift; do expect_refusal "$file"; done
echo "Type-checked the libraries and the manual for $target, and refused each planted mistake."
