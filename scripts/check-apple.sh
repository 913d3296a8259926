#!/usr/bin/env bash
# Checks what can be checked of the code for Apple's systems without their SDK. Nothing is run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r zig_version=0.13.0
declare -r scratch="$PWD/.build/apple"
declare -r zig_folder="$scratch/zig-$zig_version"
declare -r system=Sources/Libraries/CHangarSystem
declare -rx ZIG_GLOBAL_CACHE_DIR="$scratch/cache" ZIG_LOCAL_CACHE_DIR="$scratch/cache"

# Zig comes with macOS's C headers and a linker for Mach-O.
install_zig() {
    [[ ! -d "$zig_folder" ]] || return 0
    # Renamed at the end, so that an interrupted install is not taken for a whole one.
    rm -rf "$zig_folder.part"
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-deps \
        --only-binary :all: --target "$zig_folder.part" "ziglang==$zig_version"
    mv "$zig_folder.part" "$zig_folder"
}

zig_cc() {
    local -r target="$1"
    shift
    "$zig_folder/ziglang/zig" cc -target "$target" -I "$system" -I "$system/include" "$@"
}

# The names come from the preprocessed headers, so that a function added there is wanted here at once.
write_program() {
    local -r target="$1"
    zig_cc "$target" -E -x c "$system/system.h" -o "$scratch/$target.i"
    echo '#include "system.h"'
    echo 'void (*volatile functions[])(void) = {'
    grep -oE '\bhangar_[a-z0-9_]+\(' "$scratch/$target.i" | sort -u | sed -E 's/(.*)\(/    (void (*)(void))\1,/'
    echo '};'
    echo 'int main(void) { return !functions[0]; }'
}

link_c() {
    local -r target="$1"
    write_program "$target" >"$scratch/$target.c"
    # The header marks nullability for Swift's sake, and the private ones have no need to.
    zig_cc "$target" -O2 -Wall -Wextra -Werror -Wno-nullability-completeness \
        "$scratch/$target.c" "$system"/*.c "$system"/Darwin/*.c -o "$scratch/$target"
    echo "Linked $(grep -c hangar_ "$scratch/$target.c") functions of CHangarSystem for $target."
}

mkdir -p "$scratch"
install_zig
link_c aarch64-macos
link_c x86_64-macos
for name in ios macos; do
    scripts/check-apple-types.sh "$name" "$zig_folder/ziglang/lib/libc/include/any-macos-any"
done
python3 -c 'import plistlib, sys; [plistlib.load(open(path, "rb")) for path in sys.argv[1:]]' \
    Sources/Libraries/*/PrivacyInfo.xcprivacy
