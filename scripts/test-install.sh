#!/usr/bin/env bash
# Tries the package, and then what `make install` left, where there is neither Swift nor a checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/bare-root.sh

# The names come from the symbolizer and the demangler, and the page's script from the program itself.
try() {
    inside "cd /sample
        $1/bin/hangar report reports --symbols dSYMs > text
        $1/bin/hangar report reports --symbols dSYMs --format html -o page.html
        grep -q 'PriceFormatter.string(_:)' text && grep -q 'PriceFormatter.swift' page.html && grep -q '<script' page.html"
    echo "$1/bin/hangar names the sample's causes."
}

make_root
cp -R Sample "$root/sample"
cp .build/hangar_*.deb "$root/tmp"
inside "exec > /dev/null; $(sed -n 's/^RUN //p' Dockerfile | sed 's/ && /\n/g')"
inside 'runuser -u hangar -- hangar ingest /sample/reports --store /var/lib/hangar > /dev/null'
try /usr
inside 'dpkg --purge hangar > /dev/null'
make --silent install DESTDIR="$root" PREFIX=/opt/elsewhere >/dev/null
try /opt/elsewhere

declare -r share="$root/opt/elsewhere/share"
[[ -z "$(groff -man -Tutf8 -ww -z "$share/man/man1/hangar.1" 2>&1)" ]]
zsh -n "$share/zsh/site-functions/_hangar"
fish_offers() {
    fish -c 'source $argv[1]; complete -C $argv[2]' "$share/fish/vendor_completions.d/hangar.fish" "hangar $1"
}
[[ "$(fish_offers 'show --kind wa')" == watchdog* ]]
[[ "$(fish_offers 'symbols mis')" == missing* ]]
[[ "$(fish_offers 'record -')" == *$'-o\t'* ]]
echo "The manual page and the completions are sound."
