#!/bin/bash
# Runs `lsalab sweep` under Slurm, with this script's arguments. Each task of a job
# array computes one shard. A job that is no array computes whatever is still
# missing, and writes results.csv:
#
#   set -- frozenlake-4x4 --discount 0.9 --step 0.01,0.1,1 --at 1e6 --runs 1000 --out results
#   shards=$(sbatch --parsable --array=0-2 sweep.sbatch "$@")
#   sbatch --dependency="afterany:${shards%%;*}" sweep.sbatch "$@"
#
# The sweep's folder remembers the whole array, here 0-2, so that any of its tasks can be
# submitted again, as with --array=0,2. LSALAB_ARRAY=0-2 states it instead.
#
# Set LSALAB to the program if it is not on PATH. Options given to sbatch override these:
#SBATCH --job-name=lsalab-sweep
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

fail() {
  echo "lsalab: $*" >&2
  exit 2
}

# out_folder prints the value of --out among the arguments. As in lsalab, the last one counts.
out_folder() {
  local argument previous='' folder=''
  for argument; do
    [[ $previous != --out ]] || folder=$argument
    [[ $argument != --out=* ]] || folder=${argument#--out=}
    previous=$argument
  done
  [[ -n $folder ]] || fail "--out must name a folder"
  printf '%s\n' "$folder"
}

# includes_job tells whether its argument is a range FIRST-LAST with all this job's tasks in it.
includes_job() {
  [[ $1 =~ ^(0|[1-9][0-9]*)-(0|[1-9][0-9]*)$ ]] &&
    ((BASH_REMATCH[1] <= SLURM_ARRAY_TASK_MIN && SLURM_ARRAY_TASK_MAX <= BASH_REMATCH[2]))
}

# whole_array prints the range of tasks among which the sweep is divided, given the range
# that the folder remembers. Slurm cannot say: it knows only the tasks of this job.
whole_array() {
  local remembered=$1 submitted=$SLURM_ARRAY_TASK_MIN-$SLURM_ARRAY_TASK_MAX
  if [[ -n ${LSALAB_ARRAY:-} ]]; then
    includes_job "$LSALAB_ARRAY" ||
      fail "LSALAB_ARRAY is '$LSALAB_ARRAY', and must be a range FIRST-LAST that includes tasks $submitted"
    echo "$LSALAB_ARRAY"
  elif includes_job "$remembered"; then
    echo "$remembered"
  elif ((SLURM_ARRAY_TASK_COUNT == SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)); then
    echo "$submitted" # A new array without gaps: its tasks cover every point between them.
  else
    fail "this array has gaps, and is not a part of one that the folder remembers (${remembered:-none}):" \
      "set LSALAB_ARRAY to the whole array, such as 0-11, and submit it again"
  fi
}

# remember FILE RANGE replaces the file in one rename, because other tasks are reading it.
remember() {
  local draft=$1.$SLURM_JOB_ID.partial
  mkdir -p -- "$(dirname -- "$1")"
  echo "$2" >"$draft"
  mv -f -- "$draft" "$1"
}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  record=$(out_folder "$@")/slurm-array.txt
  remembered=''
  [[ ! -e $record ]] || remembered=$(<"$record")
  array=$(whole_array "$remembered")
  [[ $array == "$remembered" ]] || remember "$record" "$array"

  first=${array%-*} last=${array#*-}
  shard=$((SLURM_ARRAY_TASK_ID - first))/$((last - first + 1))
  echo "lsalab: task $SLURM_ARRAY_TASK_ID of the array $array computes shard $shard" >&2
  set -- "$@" --shard "$shard"
fi
export GOMAXPROCS=${SLURM_CPUS_PER_TASK:-1}
exec "${LSALAB:-lsalab}" sweep "$@"
