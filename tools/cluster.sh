#!/usr/bin/env bash
# Plants a defect, hunts it with a four-shard job array on a one-node Slurm, and checks the merged report.
# Slurm runs in network and process namespaces of its own, which takes root.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$root/build/cluster

configure_slurm() {
  cat >"$work/slurm.conf" <<END
ClusterName=reweave
SlurmctldHost=$(hostname --short)(127.0.0.2)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname --short) NodeAddr=127.0.0.2 CPUs=4
PartitionName=all Nodes=ALL Default=YES
END
  echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf"
}

run_array() {
  export SLURM_CONF=$work/slurm.conf REWEAVE=$root/build/fast/bin/reweave
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo
  mungekey --keyfile="$work/munge.key"
  munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
    --log-file="$work/munge.log" --seed-file="$work/munge.seed"
  slurmctld
  slurmd
  # A shard with a finding ends with status 1, and so does the wait for it.
  timeout 10m sbatch --wait --array=1-4 --chdir="$work" "$root/fuzz/cluster/campaign.sbatch" "$work/night" 10s \
    --programs "$root/build/mutants/source/build/libexec/reweave" --build fast || (($? == 1))
}

if [[ ${1-} == --inside ]]; then
  run_array
  exit
fi

((EUID == 0)) || { echo "dev: cluster needs root" >&2 && exit 2; }
need iproute2 jq munge slurm-client slurmctld slurmd
"$root/tools/mutants.sh" --builds fast --seeds 1 "${1:-$root/tests/mutants/reported/overlapping-grants.patch}"
rm -rf "$work"
mkdir -p "$work"
configure_slurm
# The daemons end with the namespace's first process.
unshare --net --pid --fork --mount-proc "$0" --inside
report=$("$root/build/fast/bin/reweave" report "$work/night" --json || (($? == 1)))
jq --raw-output '"\(.campaigns | length) shards", (.findings[] | "\(.id), met \(.hits) times: \(.message | split("\n")[0])")' <<<"$report"
jq --exit-status '(.campaigns | length) == 4 and (.findings | length) == 1' <<<"$report" >/dev/null
