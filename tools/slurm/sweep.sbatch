#!/bin/bash
# Runs `lsalab sweep` under Slurm, with this script's arguments. Each task of a job
# array computes one shard. A job that is no array computes whatever is still
# missing, and writes results.csv:
#
#   set -- frozenlake-4x4 --discount 0.9 --step 0.01,0.1,1 --at 1e6 --runs 1000 --out results
#   shards=$(sbatch --parsable --array=0-2 sweep.sbatch "$@")
#   sbatch --dependency="afterany:${shards%%;*}" sweep.sbatch "$@"
#
# Set LSALAB to the program if it is not on PATH. Options given to sbatch override these:
#SBATCH --job-name=lsalab-sweep
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  first=$SLURM_ARRAY_TASK_MIN
  set -- "$@" --shard "$((SLURM_ARRAY_TASK_ID - first))/$((SLURM_ARRAY_TASK_MAX - first + 1))"
fi
export GOMAXPROCS=${SLURM_CPUS_PER_TASK:-1}
exec "${LSALAB:-lsalab}" sweep "$@"
