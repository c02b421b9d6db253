#!/bin/bash
# Usage: cluster.sh test.sh LSALAB
# Submits sweep.sbatch as its header says, and compares the results with a plain run.
set -euo pipefail

export LSALAB=$1
script=$(dirname "$0")/sweep.sbatch
set -- random-walk-5 --step 0.01,0.03,0.1 --lambda 0,0.5 --at 10,1000 --runs 200 --seed 7

fail() { echo "FAIL: $*" >&2; exit 1; }
points() { find "$1/points" -name '[0-9]*.json' -printf '%f %i %T@\n' | sort; }

"$LSALAB" sweep "$@" --out single >single.out 2>&1

shards=$(timeout 120 sbatch --parsable --wait --array=0-3 "$script" "$@" --out "job array")
[[ $(points "job array" | wc -l) == 6 ]] || fail "the array did not compute all 6 points"
[[ ! -e "job array/results.csv" ]] || fail "a shard wrote results.csv"
before=$(points "job array")
timeout 120 sbatch --quiet --wait --dependency="afterany:$shards" "$script" "$@" --out "job array"
[[ $(points "job array") == "$before" ]] || fail "the merge computed points again"
cmp single/results.csv "job array/results.csv"

# Task 2 never runs, as if its node had failed, and the merge makes up for it.
shards=$(sbatch --parsable --array=1,3 "$script" "$@" --out gap)
timeout 120 sbatch --quiet --wait --dependency="afterany:$shards" "$script" "$@" --out gap
cmp single/results.csv gap/results.csv

echo "ok: job arrays on $(sinfo --version) give the same bytes as a single run"
