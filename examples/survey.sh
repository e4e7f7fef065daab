#!/bin/sh
# Builds each ruleset of a list into a file of its own with GNU parallel, then merges the files.
# Run it again after any interruption: finished jobs do nothing, and the others go on.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 RULESET-LIST BOUND DATABASE [OPTION FOR PARALLEL]..." >&2
    exit 2
fi
list=$1 bound=$2 database=$3
shift 3

jobs=$database.jobs
mkdir -p "$jobs"
# This drops a byte-order mark, comments, blank lines and the space around each ruleset.
LC_ALL=C awk '{ sub(/^\357\273\277/, ""); sub(/(^|[ \t])#.*/, ""); gsub(/^[ \t]+|[ \t\r]+$/, "") } /./' \
    < "$list" > "$jobs/rulesets"
if [ ! -s "$jobs/rulesets" ]; then
    echo "$0: $list lists no ruleset" >&2
    exit 2
fi

# The log tells which jobs failed, and the tables of the others are merged all the same.
: > "$jobs/log"
(
    cd "$jobs"
    parallel --quote --retries 3 --joblog log "$@" \
        nimbase --db 'job-{#}.db' build {} --to "$bound" --threads 1 < rulesets
) || true

set -- "$jobs"/job-*.db
[ ! -e "$1" ] || nimbase --db "$database" merge "$@"

# The columns of the log are the job's number and, in the 7th and 8th, its exit code and signal.
awk -F '\t' 'FILENAME != ARGV[2] { if ($7 == "0" && $8 == "0") done[$1]; next }
    { print FNR, (FNR in done ? "done" : "failed"), $0 }' "$jobs/log" "$jobs/rulesets" | {
    status=0
    while read -r job state ruleset; do
        if [ "$state" = failed ]; then
            cause="job $job did not finish"
        elif [ ! -e "$jobs/job-$job.db" ]; then
            cause="$jobs/job-$job.db is missing"
        else
            continue
        fi
        printf '%s\n' "$0: the merge lacks $ruleset to $bound: $cause" >&2
        status=1
    done
    exit $status
}
