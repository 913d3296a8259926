#!/usr/bin/env bash
# Puts the built program in a folder such as /usr/local, with all that it needs of the Swift toolchain.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r prefix="$1"
declare -r built=.build/release/hangar

# The toolchain's own layout: usr/lib/swift/linux holds the runtime, and usr/lib the demangler.
install_runtime() {
    local -a runtime
    mapfile -t runtime < <(ldd "$built" | sed -n 's|.* => \(.*/lib/swift/linux/.*\) (0x.*|\1|p')
    local -r toolchain="${runtime[0]%/lib/swift/linux/*}"
    install -d "$prefix/lib/hangar"
    install -m 644 "${runtime[@]}" "$toolchain/lib/libswiftDemangle.so" "$prefix/lib/hangar"
    install -m 644 "$toolchain/share/swift/LICENSE.txt" "$prefix/share/doc/hangar/LICENSE.Swift.txt"
    echo "lib_FoundationICU.so holds ICU, copyright Unicode, Inc.: https://www.unicode.org/license.txt" \
        >"$prefix/share/doc/hangar/NOTICE.ICU.txt"
    strip --strip-debug "$prefix/bin/hangar"
    patchelf --set-rpath '$ORIGIN/../lib/hangar' "$prefix/bin/hangar"
    patchelf --set-rpath '$ORIGIN' "$prefix/lib/hangar/libswiftDemangle.so"
}

write() {
    local -r kind="$1" path="$prefix/share/$2"
    install -d "$(dirname "$path")"
    "$built" manual "$kind" >"$path"
}

umask 022
install -d "$prefix/bin" "$prefix/share/doc/hangar"
install "$built" "$prefix/bin"
install -m 644 LICENSE README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md "$prefix/share/doc/hangar"
# An earlier release may have left pages that are gone.
rm -rf "$prefix/share/doc/hangar/docs"
cp -R docs "$prefix/share/doc/hangar"
tar c Sample/README.md Examples/Landmarks/README.md Tests/Corpus.md Sources/Libraries/*/*.docc |
    tar x --no-same-owner -C "$prefix/share/doc/hangar"
write man man/man1/hangar.1
write bash bash-completion/completions/hangar
write zsh "zsh/${ZSH_FUNCTIONS:-site-functions}/_hangar"
write fish fish/vendor_completions.d/hangar.fish
# macOS has the runtime and the demangler itself. Untried there.
[[ "$(uname)" != Linux ]] || install_runtime
