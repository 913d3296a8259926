#!/usr/bin/env bash
# Runs under Thread Sanitizer the tests of everything that has threads: the app libraries, the store, the pipeline and the
# collector. The programs that the tests start are built that way too, and a race ends them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

declare -r scratch="$PWD/.build/races"
declare -r suites='Hangar(Kit|Images|Monitor|Store|Pipeline)Tests|CollectorTests'
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
declare -rx TSAN_OPTIONS="halt_on_error=1 log_path=$work/race"

expect_no_race() {
    if compgen -G "$work/race.*" >/dev/null; then
        cat "$work"/race.* >&2
        exit 1
    fi
}

# One test limits the size of files, which cuts short a file that the sanitizer maps at its start.
skipped='ClickHouse|aFullDiskGets503'
# These would take minutes, and have no threads that the smaller tests lack.
skipped+='|aLargeFleet|aFleetsStore|randomQuestions|theStatusAndPaired|mutated|CutAnywhere|aFlippedBit|changedBytes'
# Exports are read on one thread.
skipped+='|TraceReadingTests|TraceCorpusTests'
status=0
swift test --scratch-path "$scratch" --sanitize thread --filter "$suites" --skip "$skipped" "$@" || status=$?
expect_no_race
[[ "$status" == 0 ]]

# The sanitizer holds signals back, so the stacks that the monitor's other tests expect are not to be had. Their scenes
# are played for the races alone.
cd "$work"
for scene in stalls waits executors expected metrics recorded loops closed brief semaphore beside pool actor mayflies; do
    "$scratch/debug/Subject" reports "$scene" >/dev/null || status=$?
    expect_no_race
    [[ "$status" == 0 ]]
done
echo "No race was found."
