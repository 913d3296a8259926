# The manual's reader: their folder, with the files that its commands name, and the programs that they have.

declare -r built="$ROOT/.build/release"
mkdir -p .build/release analytics
ln -s "$ROOT/Sample" Sample
ln -s Sample/reports payloads
for name in dSYMs Shop.app.dSYM; do ln -s Sample/dSYMs "$name"; done
mkdir Shop.xcarchive
cp -R "$ROOT/Sample/dSYMs" Shop.xcarchive
for name in Shop MyServer Landmarks; do ln -s "$built/Landmarks" ".build/release/$name"; done
cp "$ROOT/Tests/Fixtures/1/recording.hangar" run.hangar
cp -R "$ROOT/Tests/Fixtures/1/reports" reports
cp "$HANGAR_CORPUS/reports/made-watchdog-scene-update.ips" Shop-2026-10-05-120002.ips
cp "$HANGAR_CORPUS"/reports/made-* analytics
mkdir apple sentry crashes
cp "$ROOT"/Tests/Fixtures/cases/reporters/asc-{pulled,perf-power}.json apple
cp "$ROOT"/Tests/Fixtures/cases/reporters/sentry-* sentry
cp "$ROOT"/Tests/Fixtures/cases/reporters/{kscrash.json,crashlytics.txt} crashes
cp "$ROOT/Tests/Fixtures/cases/reporters/swift-backtrace.txt" server.log
tar xzf "$HANGAR_CORPUS/bundles/time-profile.instruments16.trace.tar.gz"
mv time-profile.instruments16.trace Shop.trace
declare -r ISSUER_ID=issuer
"$built/hangar" ingest payloads --symbols dSYMs 2>/dev/null >&2

# The sample's newer release is worse, which is status 1. A pull has no key here, so it takes its flags and stops before it
# would call Apple. `make test-clients` runs it against a stand-in.
hangar() {
    if [[ "$1" == pull ]]; then
        [[ "$("$built/hangar" "$@" 2>&1)" == *"that one cannot be read"* ]]
    else
        "$built/hangar" "$@" || [[ "$?" == 1 ]]
    fi
}

# Other checks run these for real. Here it is enough that the target exists.
make() { command make --dry-run --directory "$ROOT" "$@" >/dev/null; }

# A server that was started in the background may not be listening yet. `make test-install` installs the package for real.
curl() { [[ "$*" == *hangar.deb* ]] || { sleep 2 && command curl --silent --show-error --fail-with-body "$@"; }; }
apt-get() { [[ "$1" == update || "$1" == install ]]; }
docker() { [[ -f "$ROOT/Dockerfile" ]]; }

# The reader's benchmark, as `swift build -c release --package-path FOLDER --product NAME` leaves it.
swift() {
    printf '#!/bin/sh\nsleep 0.1\n' | install -D /dev/stdin "$5/.build/release/$7"
}

# What a workflow's job has: its variables, and a collector to ask.
be_a_runner() {
    [[ -z "${HANGAR_URL:-}" ]] || return 0
    export HANGAR_URL=http://127.0.0.1:8471 HANGAR_TOKEN=secret HANGAR_DEB=package
    export GITHUB_SHA=4f2a9c1d4f2a9c1d4f2a9c1d4f2a9c1d4f2a9c1d GITHUB_STEP_SUMMARY=summary.md
    HANGAR_ADMIN_TOKEN=secret HANGAR_UPLOAD_TOKEN=another "$built/hangar" serve --listen 127.0.0.1:8471 &
    curl "$HANGAR_URL/healthz"
}

# Being killed is the point of the command that is shown.
timeout() { command timeout --foreground "$@" || [[ "$?" == 137 ]]; }

flamegraph.pl() { grep -c ';'; }

# Apple's, which answers with a table from the corpus, or with the table of contents.
xcrun() {
    local table=toc.xcode26.5.xml output=/dev/stdout
    [[ "$*" == *--toc* ]] || table="$(sed -E 's/.*schema="([^"]*)".*/made-\1.xcode27.xml/' <<<"$*")"
    [[ ! "$*" =~ --output\ ([^ ]*) ]] || output="${BASH_REMATCH[1]}"
    [[ "$2" != export || ! -f "$HANGAR_CORPUS/xctrace/$table" ]] || cat "$HANGAR_CORPUS/xctrace/$table" >"$output"
}
