#!/usr/bin/env bash
# sbatch slurm-array.sh STUDY DIR plays a study as an array of shards, into a folder on a shared
# disk. Submit it again to finish what a time limit cut short; then run 'fogbench report DIR'.
#SBATCH --array=1-16
#SBATCH --cpus-per-task=8
#SBATCH --hint=nomultithread
#SBATCH --time=4:00:00
# For time budgets, also ask for one kind of CPU, with --constraint or --partition.
set -euo pipefail

fogbench run "$1" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
