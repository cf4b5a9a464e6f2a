#!/bin/sh
# Exports this Slurm cluster for slurmlab. It only asks Slurm questions, and writes one new folder.
# Usage: sh SCRIPT [FOLDER]. Where PrivateData is set, run it as an operator, or it sees only your own jobs.
set -eu
days=30
out=${1:-slurm-export}
out=${out%/}
if [ -e "$out" ]; then
    echo "$out exists; name a new folder" >&2
    exit 2
fi
umask 077
mkdir "$out.partial"

# Epoch times are the same in every time zone.
export SLURM_TIME_FORMAT=%s LC_ALL=C
unset SACCT_FORMAT
since=$(date -d "$days days ago" +%Y-%m-%dT%H:%M:%S)
cluster=$(scontrol show config | awk '$1 == "ClusterName" { print $3 }')
if [ -z "$cluster" ]; then
    rmdir "$out.partial"
    echo "scontrol cannot reach a cluster; run this on a login node" >&2
    exit 2
fi

save() {
    file=$out.partial/$1
    shift
    "$@" >"$file" || { echo "left out, because it failed: $*" >&2; rm "$file"; }
}

# Of the given columns of a sacctmgr table, those that this release has.
known() {
    table=$1
    shift
    for column; do
        if sacctmgr -nP show "$table" format="$column" >/dev/null 2>&1; then printf ',%s' "$column"; fi
    done
}

limits=Priority,GrpJobs,GrpSubmit,GrpWall,GrpTRES,GrpTRESMins,GrpTRESRunMins,MaxWall,MaxTRES,MaxTRESPerNode,MaxTRESMins
assoc=Cluster,Account,ParentName,User,Partition,Share,QOS,DefaultQOS,MaxJobs,MaxSubmit,$limits
assoc=$assoc$(known assoc GrpJobsAccrue MaxJobsAccrue MinPrioThreshold)
qos=Name,Flags,Preempt,PreemptMode,GraceTime,UsageFactor,UsageThreshold,MinTRES,$limits
qos=$qos,MaxTRESPU,MaxTRESPA,MaxJobsPU,MaxJobsPA,MaxSubmitPU,MaxSubmitPA
qos=$qos$(known qos PreemptExemptTime LimitFactor GrpJobsAccrue MaxJobsAccruePU MaxJobsAccruePA MinPrioThreshold \
    MaxTRESRunMinsPU MaxTRESRunMinsPA)
jobs=JobID,JobIDRaw,Cluster,User,Group,Account,Partition,QOS,Reservation,Submit,Eligible,Start,End,ElapsedRaw
jobs=$jobs,Suspended,Timelimit,State,ExitCode,ReqCPUS,ReqNodes,ReqMem,ReqTRES,AllocTRES,NodeList,Priority
for column in Flags Reason Constraints Licenses JobName SubmitLine; do
    if sacct --helpformat | grep -qw "$column"; then jobs=$jobs,$column; fi
done

save scontrol-show-config.txt scontrol show config
save scontrol-show-node.txt scontrol -a -o show node
save scontrol-show-partition.txt scontrol -a -o show partition
save scontrol-show-reservation.txt scontrol -a -o show reservation
if grep -q 'topology/tree' "$out.partial/scontrol-show-config.txt"; then
    save scontrol-show-topology.txt scontrol show topology
fi
save sacctmgr-show-qos.txt sacctmgr -P show qos format="$qos"
save sacctmgr-show-assoc.txt sacctmgr -P show assoc cluster="$cluster" format="$assoc"
save sacctmgr-show-user.txt sacctmgr -P show user format=User,DefaultAccount,AdminLevel
save sacctmgr-show-event.txt sacctmgr -P show event cluster="$cluster" start="$since" format=NodeName,Start,End,State,Reason
save sshare.txt sshare -a -m -P -o Account,User,Partition,RawShares,RawUsage
save workload.sacct sacct -a -X -D -P --delimiter='^|^' --noconvert -S "$since" -E now -o "$jobs"
# Names are replaced from here

# Replace the names of users, groups and accounts, alike in every file, and drop free text, hosts and paths.
awk '
function alias(kind, name,    lead) {
    match(name, /^[ -]*/); lead = substr(name, 1, RLENGTH); name = substr(name, RLENGTH + 1)
    if (name ~ /^(|root|ALL|\(null\))$/) return lead name
    if (!((kind, name) in seen)) seen[kind, name] = kind (++count[kind])
    return lead seen[kind, name]
}
function kindOf(title) {
    if (title ~ /^Users?$/) return "user"
    if (title ~ /^(Allow)?Groups?$/) return "group"
    return title ~ /^((Allow|Deny)?Accounts?|Par ?Name|ParentName|Def Acct)$/ ? "account" : ""
}
function table(    i, n, cell, line) {
    n = split($0, cell, FILENAME ~ /sacct$/ ? "\\^\\|\\^" : "\\|")
    if (FNR == 1) { columns = n; for (i = 1; i <= n; i++) title[i] = cell[i]; return $0 }
    for (i = 1; i <= columns; i++) {
        if (kindOf(title[i]) != "") cell[i] = alias(kindOf(title[i]), cell[i])
        if (title[i] == "State") sub(/ by .*/, "", cell[i])
        if (title[i] == "Reason" && FILENAME ~ /event.txt$/) cell[i] = "hidden"
        line = line (i == 1 ? "" : FILENAME ~ /sacct$/ ? "^|^" : "|") cell[i]
    }
    return line
}
function record(    i, j, n, key, name, list) {
    sub(/ (Reason|Comment|Extra)=.*/, "")
    for (i = 2; i <= NF; i++) {
        key = substr($i, 1, index($i, "=") - 1)
        if (key ~ /^(Owner|MCS_label|NodeAddr|NodeHostName|BcastAddr)$/) $i = ""
        if (kindOf(key) == "") continue
        n = split(substr($i, length(key) + 2), name, ","); list = ""
        for (j = 1; j <= n; j++) list = list (j > 1 ? "," : "") alias(kindOf(key), name[j])
        $i = key "=" list
    }
    return $0
}
function setting() {
    if ($1 ~ /^Slurmctld\(/) return ""
    if ($3 ~ /^\// || $1 ~ /Host|Addr|Machine|Controller|User|Mail|Loc$|Pass|Auth|JobComp/) return $3 == "(null)" ? "" : $1 " = hidden"
    return $0
}
{ print (FILENAME ~ /config.txt$/ ? setting() : FILENAME ~ /scontrol[^\/]*$/ ? record() : table()) > (FILENAME ".new") }
' "$out.partial"/*
for file in "$out.partial"/*.new; do mv "$file" "${file%.new}"; done
# to here.

mv "$out.partial" "$out"
echo "Copy $out to your own machine, and run there: slurmlab check $out"
echo "Set TZ to this cluster's zone ($(date +%Z)) to see its local times."
