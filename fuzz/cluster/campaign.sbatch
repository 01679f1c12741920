#!/usr/bin/env bash
# One shard of a campaign for each task of a Slurm job array. All write below one folder on a shared file system:
#
#   sbatch --array=1-4 --cpus-per-task=8 --time=8:10:00 campaign.sbatch /shared/night 8h
#   reweave report /shared/night
#
# Submitting it again resumes every shard. Further arguments go to `reweave fuzz`; $REWEAVE names the program.
#
#SBATCH --job-name=reweave-fuzz
#SBATCH --requeue
set -euo pipefail

folder=${1:?usage: sbatch --array=1-N campaign.sbatch FOLDER TIME [OPTIONS...]}
time=${2:?usage: sbatch --array=1-N campaign.sbatch FOLDER TIME [OPTIONS...]}

# Slurm's SIGTERM at the time limit stops it cleanly. A shard with findings ends with status 1, and so shows as failed.
exec "${REWEAVE:-reweave}" fuzz --out "$folder" --time "$time" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --shard "${SLURM_ARRAY_TASK_ID:?submit this with --array}/$SLURM_ARRAY_TASK_MAX" "${@:3}"
