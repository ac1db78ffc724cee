#!/usr/bin/env bash
# sbatch slurm-mpi.sh STUDY DIR plays a study on several machines at once, and writes its report.
# Submit it again to finish what a time limit cut short.
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=4:00:00
set -euo pipefail

# One rank on each machine, free to use all its cores.
mpirun -n "$SLURM_NTASKS" --bind-to none fogbench run "$1" --out "$2"
