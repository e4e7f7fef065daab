#!/bin/sh
# Builds each ruleset of a list into a file of its own with GNU parallel, then merges the files.
# Run it again after any interruption: finished jobs do nothing, and the others go on.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 RULESET-LIST BOUND DATABASE [OPTION FOR PARALLEL]..." >&2
    exit 2
fi
rulesets=$1 bound=$2 database=$3
shift 3

jobs=$database.jobs
mkdir -p "$jobs"
grep -v -E '^\s*(#|$)' "$rulesets" | tr -d '\r' | (
    cd "$jobs"
    parallel --quote --retries 3 --joblog log "$@" \
        nimbase --db 'job-{#}.db' build {} --to "$bound" --threads 1
)
nimbase --db "$database" merge "$jobs"/job-*.db
