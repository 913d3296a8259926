#!/usr/bin/env bash
# Installs whichever system packages are missing for the jobs named, which `debian_packages` lists.
# It does nothing if none is.
set -euo pipefail

# The tests link real iOS binaries, with any of these. Only `make sample` insists on 19, to give the same bytes.
llvm_version() {
    local version
    for version in 19 20 21 18 17 16 15; do
        if [[ -n "$(apt-cache search --names-only "^lld-$version\$")" ]]; then
            echo "$version"
            return
        fi
    done
    echo 19
}

# After Debian 12, libheif's codecs are packages of their own.
heif_plugins() {
    apt-cache search --names-only '^libheif-plugin-(libde265|x265)$' | cut -d ' ' -f 1
}

# Swift comes with llvm-symbolizer only from 6.2.
symbolizer_package() {
    local -r beside_swift="$(dirname "$(realpath "$(command -v swift)")")/llvm-symbolizer"
    [[ -x "$beside_swift" ]] || command -v llvm-symbolizer >/dev/null || echo llvm
}

debian_packages() {
    case "$1" in
    build) echo g++ libsimdjson-dev libxxhash-dev libarchive-dev zlib1g-dev libzstd-dev libsqlite3-dev \
        libssl-dev libmicrohttpd-dev libcurl4-openssl-dev libdw-dev $(symbolizer_package) ;;
    lint) echo shellcheck python3-pip clang-format-19 ;;
    test) echo git time zip gzip curl python3 cmark-gfm binutils elfutils strace "llvm-$2" "lld-$2" ;;
    images) echo libjpeg-dev libpng-dev libheif-dev libvips-tools $(heif_plugins) ;;
    lab) echo python3 ;;
    perf) echo linux-perf time ;;
    pprof) echo golang-go ;;
    promtool) echo prometheus ;;
    bench) echo git time libxml2-utils curl "llvm-$2" "lld-$2" ;;
    install) echo patchelf binutils llvm ;;
    package) echo dpkg-dev ;;
    root) echo debootstrap ;;
    shells) echo groff-base zsh fish ;;
    manual) echo git python3 curl ;;
    browser) echo git chromium chromium-driver python3-selenium node-typescript ;;
    apple | perfetto | mcp | clients) echo python3-pip ;;
    clickhouse) echo clickhouse-server curl python3-pip ;;
    esac
}

missing_on_debian() {
    local -r version="$(llvm_version)"
    local job package
    for job in "$@"; do
        for package in $(debian_packages "$job" "$version"); do
            [[ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" == installed ]] || echo "$package"
        done
    done
}

install_on_debian() {
    local -a apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q) missing
    [[ -n "$(missing_on_debian "$@")" ]] || return 0
    if [[ "$(id -u)" != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "Have an administrator run this, once: apt-get install $(missing_on_debian "$@" | xargs)" >&2
            exit 2
        fi
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update >&2
    mapfile -t missing < <(missing_on_debian "$@")
    echo "Installing ${missing[*]}" >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# Untried.
install_with_homebrew() {
    local formula
    for formula in simdjson xxhash libarchive zstd openssl@3 libmicrohttpd llvm vips; do
        brew list "$formula" >/dev/null 2>&1 || brew install "$formula" >&2
    done
}

if ! command -v swift >/dev/null; then
    echo "Hangar needs Swift 6 or later on the PATH: https://www.swift.org/install" >&2
    exit 2
elif command -v apt-get >/dev/null; then
    install_on_debian "$@"
elif command -v brew >/dev/null; then
    install_with_homebrew
else
    echo "With neither apt nor Homebrew, install the likes of these yourself: $(debian_packages build)" >&2
fi
