#!/bin/bash
# Only for a throwaway cluster in private namespaces: it edits slurm.conf and cancels jobs. Every loop is bounded.
[ -d /run/cluster/state ] || { echo "this is not the throwaway cluster: see ../README.md" >&2; exit 1; }
micros() { now=${EPOCHREALTIME/./}; }
ticks() { awk '{print $14 + $15}' "/proc/$1/stat"; }
cpu() { for name in slurmctld slurmdbd mariadbd; do printf '%s ' "$(ticks "$(pgrep -xo $name)")"; done; }

fill() {  # 48 running jobs that fill the cluster, then 2000 that wait
  export REAL_SECONDS=900 SBATCH_OUTPUT=/dev/null
  for ((i = 0; i < 48 && SECONDS < 20; i++)); do sbatch -Q -n 4 -t $((30 + i * 7)) pseudo.job; done
  sleep 3
  for ((i = 0; i < 2000 && SECONDS < 50; i++)); do sbatch -Q -n $((1 + i * 7 % 48)) -t $((5 + i * 13 % 56)) pseudo.job; done
  echo "submitted $i in $SECONDS s"; squeue -h -o %T | sort | uniq -c; sacct -j 2000
}

loop() {  # PERIOD_MICROS COMMAND...: prints the status and microseconds of each call
  local period=$1 i before rest; shift
  for ((i = 0; i < 20000; i++)); do
    micros; ((now < stop)) || break; before=$now
    timeout 20 "$@" >/dev/null 2>&1; status=$?
    micros; echo "$status $((now - before))"
    rest=$((before + period - now)); ((rest > 0)) && sleep "$(printf '0.%06d' $rest)"
  done
}

phase() {  # LOOPS PERIOD_MICROS COMMAND...
  local loops=$1 k; shift
  sdiag -r >/dev/null; echo "cpu_before $(cpu)"; echo "stat_before $(head -1 /proc/stat)"
  micros; start=$now; stop=$((now + 25000000))
  for ((k = 0; k < loops; k++)); do loop "$@" >/run/cluster/tmp/calls.$k & done
  sleep 25; wait; micros
  echo "cpu_after $(cpu)"; echo "stat_after $(head -1 /proc/stat)"; echo "load $(cat /proc/loadavg)"
  cat /dev/null /run/cluster/tmp/calls.* 2>/dev/null | sort -k2n | awk -v s=$((now - start)) '
    { t[NR] = $2; sum += $2; bad += $1 != 0 }
    END { printf "seconds %.2f calls %d failed %d", s / 1e6, NR, bad
          if (NR) printf " per_second %.1f mean_ms %.1f median_ms %.1f max_ms %.1f", NR * 1e6 / s, sum / NR / 1e3, t[int((NR + 1) / 2)] / 1e3, t[NR] / 1e3
          print "" }'
  rm -f /run/cluster/tmp/calls.*
  sdiag
}

tune() {  # extra SchedulerParameters, in the recording's private copy of slurm.conf
  sed -i "s/sched_interval=2.*/sched_interval=2,$1/" /etc/slurm/slurm.conf
  scontrol reconfigure; sleep 4; scontrol show config | grep SchedulerParameters
}

finish() { squeue -h -o %T | sort | uniq -c; scancel -u root -t PENDING; scancel -u root; }

"$@"
