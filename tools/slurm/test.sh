#!/bin/bash
# Usage: cluster.sh test.sh LSALAB
# Submits sweep.sbatch as its header says, checks which points each array computes, and
# compares the results with a plain run.
set -euo pipefail

export LSALAB=$1
script=$(dirname "$0")/sweep.sbatch
sweep=(random-walk-5 --step "0.01,0.03,0.1,0.3" --lambda "0,0.5" --at "10,1000" --runs 200 --seed 7)

fail() { echo "FAIL: $*" >&2; exit 1; }
stamps() { find "$1/points" -name '[0-9]*.json' -printf '%f %i %T@\n' | sort; }
points() { find "$1" -name '[0-9]*.json' -printf '%f\n' | sort | sed -E 's/^0*([0-9]+)\.json/\1/' | xargs; }

# await_jobs waits until squeue, with these options, lists nothing. It takes the place of
# sbatch --wait, whose pauses grow to many times the length of these jobs.
await_jobs() {
  local deadline=$((SECONDS + 120))
  while [[ -n $(squeue --noheader "$@") ]]; do
    ((SECONDS < deadline)) || fail "these jobs do not end: $(squeue)"
    sleep 0.2
  done
}

# computes FOLDER ARRAY POINTS takes away the folder's points, and checks which the array makes.
computes() {
  mkdir -p "$1"
  rm -rf "$1/points" task-*.out
  sbatch --quiet --array="$2" --output=task-%a.out "$script" "${sweep[@]}" --out="$1"
  await_jobs
  [[ $(points "$1") == "$3" ]] || fail "--array=$2 computed the points '$(points "$1")' in $1, not '$3'"
}

# refuses FOLDER ARRAY MESSAGE checks that the array computes nothing, and says why.
refuses() {
  computes "$1" "$2" ""
  grep -qF "$3" task-*.out || fail "--array=$2 did not say '$3'"
}

# merges FOLDER checks that a plain job makes up for whatever the arrays left.
merges() {
  sbatch --quiet "$script" "${sweep[@]}" --out "$1"
  await_jobs
  cmp single/results.csv "$1/results.csv"
}

"$LSALAB" sweep "${sweep[@]}" --out single >single.out 2>&1
all="0 1 2 3 4 5 6 7"

echo "An array, and the merge that waits for it"
shards=$(sbatch --parsable --array=0-7 "$script" "${sweep[@]}" --out "job array")
merge=$(sbatch --parsable --hold --dependency="afterany:$shards" "$script" "${sweep[@]}" --out "job array")
await_jobs --jobs="$shards"
[[ $(points "job array") == "$all" ]] || fail "the array did not compute all the points"
[[ ! -e "job array/results.csv" ]] || fail "a shard wrote results.csv"
before=$(stamps "job array")
scontrol release "$merge"
await_jobs
[[ $(stamps "job array") == "$before" ]] || fail "the merge computed points again"
cmp single/results.csv "job array/results.csv"
rm "job array/results.csv"

echo "Tasks that are submitted again"
computes "job array" 3,7 "3 7"
computes "job array" 5 "5"
computes "job array" 0-1 "0 1"
computes "job array" 4-6 "4 5 6"
computes "job array" 1-7:4 "1 5"
computes "job array" 2,6%1 "2 6"
merges "job array"

echo "An array that starts from 1, and a wider one after it"
computes from-one 1-3%2 "$all"
computes from-one 1,3 "0 2 3 5 6"
refuses from-one 2,4 "set LSALAB_ARRAY"
computes from-one 1-4 "$all"
computes from-one 2,4 "1 3 5 7"

echo "A folder that remembers no array"
refuses stated 3,7 "set LSALAB_ARRAY"
LSALAB_ARRAY=0-3 refuses stated 3,7 "includes tasks 3-7"
LSALAB_ARRAY=8 refuses stated 3 "must be a range"
LSALAB_ARRAY=0-7 computes stated 3,7 "3 7"
computes stated 2 "2"
LSALAB_ARRAY=0-1 computes stated 0-1 "$all"
computes unstated 5 "$all"

echo "The limit on a task's number"
limit=$(scontrol show config | sed -n 's/^MaxArraySize *= *//p')
computes last "$((limit - 2))-$((limit - 1))" "$all"
refusal=$(sbatch --array="0-$limit" "$script" 2>&1) && fail "Slurm took task $limit"
[[ $refusal == *"Invalid job array specification"* ]] || fail "Slurm said '$refusal'"

echo "ok: job arrays on $(sinfo --version) give the same bytes as a single run"
