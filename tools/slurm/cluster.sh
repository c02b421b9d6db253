#!/bin/bash
# Usage: cluster.sh COMMAND [ARGUMENT...]
# Runs a command in an empty folder beside a real single-node Slurm. The daemons
# have network, host-name and process namespaces of their own, so they are out of
# reach from outside and end with the command. Needs root, or sudo.
set -euo pipefail

if [[ $EUID != 0 ]]; then
  exec sudo "$0" "$@"
fi
export PATH=$PATH:/usr/sbin:/sbin

if [[ $$ != 1 ]]; then
  if ! hash slurmctld slurmd sbatch munged ip 2>/dev/null; then
    hash apt-get 2>/dev/null || { echo "Install Slurm, MUNGE and iproute2, and try again." >&2; exit 1; }
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends slurm-wlm munge iproute2
  fi
  exec unshare --net --uts --pid --mount-proc --kill-child "$0" "$@"
fi

# A socket's path must be short, and MUNGE wants every folder above it searchable.
home=$(mktemp -d /tmp/lsalab-slurm.XXXXXX)
chmod 755 "$home"
mkdir "$home"/{state,spool,work}
finish() {
  local status=$?
  [[ $status == 0 ]] || tail -n 20 "$home"/*.log "$home"/work/*.out >&2 || true
  { jobs -p | xargs -r kill -KILL || true; wait; } 2>/dev/null
  rm -rf "$home"
  exit "$status"
}
trap finish EXIT
trap 'exit 130' INT TERM

# Without a second loopback address, getaddrinfo resolves nothing in the namespace.
hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo

export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=ALL Default=YES
END

await() {
  for _ in {1..60}; do
    "$@" && return
    sleep 0.5
  done
  echo "Slurm did not start: gave up on '$*'." >&2
  return 1
}
node_is_idle() { [[ $(timeout 3 sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

mungekey --create --keyfile "$home/munge.key"
munged --foreground --socket "$home/munge.sock" --key-file "$home/munge.key" \
  --pid-file "$home/munged.pid" --seed-file "$home/munge.seed" &>"$home/munged.log" &
await test -S "$home/munge.sock"
slurmctld -D &>"$home/slurmctld.log" &
slurmd -D &>"$home/slurmd.log" &
await node_is_idle

cd "$home/work"
"$@"
