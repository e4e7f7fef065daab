#!/bin/sh
# As task N of a Slurm job array, it builds line N of a list of rulesets into jobs/N.db.
# The build stops itself a little before Slurm would. Submit the task again, and it resumes.
# Given a database too, it merges those files into that, and fails if a task has not finished.
#SBATCH --time=4:00:00
#SBATCH --cpus-per-task=2
#SBATCH --mem=2G
#SBATCH --requeue
set -eu

if [ $# -lt 2 ] || [ -z "${3:-${SLURM_ARRAY_TASK_ID:-}}" ]; then
    echo "usage: sbatch --array=1-LINES survey.sbatch RULESET-LIST BOUND" >&2
    echo "       sbatch survey.sbatch RULESET-LIST BOUND DATABASE" >&2
    exit 2
fi
list=$1 bound=$2 database=${3:-}

# Each ruleset after the number of its line, without a byte-order mark, comments or blank lines.
tasks=$(LC_ALL=C awk '{ sub(/^\357\273\277/, ""); sub(/(^|[ \t])#.*/, ""); gsub(/^[ \t]+|[ \t\r]+$/, "") }
    /./ { print NR, $0 }' < "$list")
if [ -z "$tasks" ]; then
    echo "survey.sbatch: $list lists no ruleset" >&2
    exit 2
fi

build() {
    first=$SLURM_ARRAY_TASK_ID last=$SLURM_ARRAY_TASK_ID
    # `wc -l` does not count a last line that has no newline, so an array may end before that one.
    if [ "$last" -eq "$(wc -l < "$list")" ] && [ "$last" -eq "${SLURM_ARRAY_TASK_MAX:-$last}" ]; then
        last=$((last + 1))
    fi
    mkdir -p jobs
    while read -r task ruleset; do
        [ "$task" -ge "$first" ] && [ "$task" -le "$last" ] || continue
        rm -f "jobs/$task.done"
        printf '%s\n' "$ruleset" | nimbase --db "jobs/$task.db" --time-limit 14000 \
            build --rulesets - --to "$bound" --threads "${SLURM_CPUS_PER_TASK:-1}"
        printf '%s\n' "$ruleset to $bound" > "jobs/$task.done"
    done
}

merge() {
    set -- jobs/*.db
    [ ! -e "$1" ] || nimbase --db "$database" merge "$@" < /dev/null
    missing=
    while read -r task ruleset; do
        if [ ! -e "jobs/$task.db" ] || ! grep -qsxF -e "$ruleset to $bound" "jobs/$task.done"; then
            printf '%s\n' "survey.sbatch: the merge lacks $ruleset to $bound" >&2
            missing=$missing,$task
        fi
    done
    if [ -n "$missing" ]; then
        echo "survey.sbatch: submit the missing tasks again, with --array=${missing#,}" >&2
        exit 1
    fi
}

printf '%s\n' "$tasks" | if [ -n "$database" ]; then merge; else build; fi
