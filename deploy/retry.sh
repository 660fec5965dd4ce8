#!/bin/sh
# Usage: retry.sh COMMAND...
# Runs COMMAND again after a fault or a kill, for platforms that can't tell exit statuses apart.
# Statuses 2 (bad input) and 3 (failed topics) would only repeat, so they pass through like 0.

attempts=${QFSUM_ATTEMPTS:-3}
stopped=
child=
# qfsum also exits with 1 when it is told to stop, and that must not start it again.
trap 'stopped=1; kill -TERM "$child" 2>/dev/null' TERM INT HUP

# In the background, because a shell runs no trap until its foreground command ends.
run() {
    "$@" &
    child=$!
    wait "$child"
    status=$?
    # A trap ends `wait` early, while the command is still cleaning up.
    while [ -n "$stopped" ] && kill -0 "$child" 2>/dev/null; do
        wait "$child"
        status=$?
    done
}

while :; do
    run "$@"
    attempts=$((attempts - 1))
    if [ -n "$stopped" ] || [ "$attempts" -le 0 ] || { [ "$status" -ne 1 ] && [ "$status" -le 128 ]; }; then
        exit "$status"
    fi
    echo "qfsum-retry: status $status; attempts left: $attempts" >&2
    run sleep "${QFSUM_RETRY_SECONDS:-30}"
    [ -z "$stopped" ] || exit 1
done
