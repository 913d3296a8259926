#!/usr/bin/env bash
# Makes .build/hangar_VERSION_ARCHITECTURE.deb, for the release of Debian or Ubuntu that it is run on.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r work="$PWD/.build/package"
declare -r root="$work/debian/hangar"
declare version architecture libraries
version="$(.build/release/hangar --version | cut -d' ' -f2)"
architecture="$(dpkg --print-architecture)"

rm -rf "$work" .build/hangar_*.deb
ZSH_FUNCTIONS=vendor-completions scripts/install.sh "$root/usr"
cp "$root/usr/share/doc/hangar/LICENSE" "$root/usr/share/doc/hangar/copyright"
gzip -9n "$root/usr/share/man/man1/hangar.1"
install -d "$root/DEBIAN"

# dpkg-shlibdeps insists on a source package's folder, and warns of the private libraries, which have no versions.
echo 'Source: hangar' >"$work/debian/control"
libraries="$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$root/usr/bin/hangar" "$root"/usr/lib/hangar/* 2>log)" ||
    { cat "$work/log" >&2 && exit 1; }

cat >"$root/DEBIAN/control" <<CONTROL
Package: hangar
Version: $version
Architecture: $architecture
Maintainer: The Hangar project
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#*=}, llvm
Recommends: git, curl, ca-certificates
Section: devel
Priority: optional
Description: says why a Swift app hangs, hitches and gets killed
 Hangar reads MetricKit payloads, crash reports and Instruments exports, names
 the functions to blame, and says whether a release is worse.
CONTROL
dpkg-deb --root-owner-group -z1 --build "$root" ".build/hangar_${version}_$architecture.deb"
