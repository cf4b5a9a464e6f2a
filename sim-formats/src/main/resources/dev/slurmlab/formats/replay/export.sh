#!/bin/sh
# Exports this Slurm cluster for slurmlab. It only asks Slurm questions, and writes one new folder.
# Usage: sh SCRIPT [FOLDER [START]]. START, such as 2025-03-01, is where the window begins instead of some days ago.
# Where PrivateData is set, run it as an operator.
set -eu
days=30
# A snapshot adds the controller's listing of its jobs, and needs less history.
snapshot=
out=${1:-slurm-export}
out=${out%/}
# awk would take a name such as site=a for an assignment.
case $out in /* | ./*) ;; *) out=./$out ;; esac
new=$out.partial
fail() {
    printf '%s\n' "$@" >&2
    exit 2
}
[ ! -e "$out" ] || fail "$out exists; name a new folder"
[ ! -e "$new" ] || fail "$new exists; remove it, unless another export is running"
now=$(date +%s)
since=$(date -d "${2:-$days days ago}" +%s)
[ "$since" -lt "$now" ] || fail "the window must begin in the past"

# An abbreviation such as BST or CST stands for several zones, so only a full name or an offset will do.
zone=$(date +%:z)
for name in "$(cat /etc/timezone 2>/dev/null)" "$(readlink /etc/localtime || true)" "${TZ:-}"; do
    name=${name#:}
    name=${name##*zoneinfo/}
    name=${name#posix/}
    case $name in */*|UTC) if [ "$(TZ=$name date +%:z)" = "$(date +%:z)" ]; then zone=$name; fi ;; esac
done

# Times are printed as epoch seconds and asked for in UTC, which has no hour that comes twice.
export SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 LC_ALL=C TZ=UTC
for name in $(env | sed -nE 's/^((SACCT|SQUEUE|SCONTROL)_[A-Z0-9_]*|SLURM_CLUSTERS)=.*/\1/p'); do unset "$name"; done
iso() { date -d "@$1" +%Y-%m-%dT%H:%M:%S; }

umask 077
mkdir "$new"
trap 'rm -rf "$new"' EXIT
trap 'exit 130' HUP INT TERM
save() {
    file=$new/$1
    shift
    [ "$1" != sacctmgr ] || [ -z "$no_database" ] || return 0
    "$@" >"$file" || { echo "left out, because it failed: $*" >&2; rm "$file"; }
}
setting() { awk -v key="$1" '$1 == key { print $3 }'; }

scontrol show config >"$new/scontrol-show-config.txt" || true
cluster=$(setting ClusterName <"$new/scontrol-show-config.txt")
[ -n "$cluster" ] || fail "scontrol cannot reach a cluster; run this on a login node"
no_database=$(setting AccountingStorageType <"$new/scontrol-show-config.txt" | grep -E 'none|null' || true)

# Fair-share usage at the window's beginning is rebuilt from five half-lives of earlier jobs, or 180 days.
lead=$(setting PriorityDecayHalfLife <"$new/scontrol-show-config.txt" | awk -F '[-:]' '
    NF >= 3 { half = (NF > 3) * $1 * 86400 + $(NF - 2) * 3600 + $(NF - 1) * 60 + $NF }
    END { half = NR ? half : 7 * 86400; print (half > 36 * 86400 ? 180 * 86400 : 5 * half) }')
# Usage that never decays is rebuilt from its last reset.
[ "$lead" != 0 ] || case $(setting PriorityUsageResetPeriod <"$new/scontrol-show-config.txt") in
    DAILY) lead=90000 ;;
    WEEKLY) lead=$((8 * 86400)) ;;
    MONTHLY) lead=$((32 * 86400)) ;;
    QUARTERLY) lead=$((93 * 86400)) ;;
    YEARLY) lead=$((367 * 86400)) ;;
esac
[ -z "$snapshot" ] || lead=0
first=$((since - lead))

private=$({ cat "$new/scontrol-show-config.txt"; sacctmgr show config 2>/dev/null || true; } | setting PrivateData |
    tr , '\n' | grep -Ex 'accounts|events|jobs|nodes|partitions|reservations|usage|users' | sort -u | paste -sd , -)
if [ "$(id -u)" = 0 ] || setting SlurmUser <"$new/scontrol-show-config.txt" | grep -qF "($(id -u))" ||
    sacctmgr -nP show user "$(id -un)" format=AdminLevel 2>/dev/null | grep -Eq 'Operator|Admin'; then
    private=
fi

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
    if sacct --helpformat 2>/dev/null | grep -qw "$column"; then jobs=$jobs,$column; fi
done

if [ -n "$snapshot" ]; then
    scontrol -a -o show job >"$new/live" || fail "scontrol cannot list the jobs; try again"
    now=$(date +%s)
    # From Command on come paths, comments and command lines, which may hold secrets.
    awk 'function flush(    at, n, i, word) {
            if (job == "") return
            at = index(job, " Command=")
            n = at ? split(substr(job, at), word, " ") : 0
            if (at) job = substr(job, 1, at - 1)
            for (i = 1; i <= n; i++) if (word[i] ~ /^TresPer(Node|Job)=gres[:\/]/) job = job " " word[i]
            print job
        }
        /^JobId=[0-9]+ / { flush(); job = $0; next }
        job != "" { job = job " " $0 }
        END { flush() }' "$new/live" >"$new/scontrol-show-job.txt"
    rm "$new/live"
fi
save scontrol-show-node.txt scontrol -a -o show node
save scontrol-show-partition.txt scontrol -a -o show partition
save scontrol-show-reservation.txt scontrol -a -o show reservation
save scontrol-show-license.txt scontrol -o show licenses
if grep -Eq 'topology/(tree|block)' "$new/scontrol-show-config.txt"; then
    save scontrol-show-topology.txt scontrol show topology
fi
save sshare.txt sshare -a -m -P -o Account,User,Partition,RawShares,RawUsage
save sacctmgr-show-qos.txt sacctmgr -P show qos WithDeleted format="$qos"
save live sacctmgr -P show assoc cluster="$cluster" format="$assoc"
# No column tells a deleted association in every release, so the two listings are compared.
[ ! -e "$new/live" ] || sacctmgr -nP show assoc WithDeleted cluster="$cluster" format="$assoc" | awk -F '|' '
    NR == 1 { print $0 "|Deleted"; next }
    !seen[$2, $4, $5]++ { print $0 (FILENAME ~ /live$/ ? "|" : "|yes") }' "$new/live" - >"$new/sacctmgr-show-assoc.txt"
save sacctmgr-show-user.txt sacctmgr -P show user format=User,DefaultAccount,AdminLevel
save live sacctmgr -P show event cluster="$cluster" start="$(iso "$first")" format=NodeName,Start,End,State,Reason
# A cloud site has an event for every power-down, and none of them is an outage.
[ ! -e "$new/live" ] || sed '/|Powered down/d' "$new/live" >"$new/sacctmgr-show-event.txt"
save sacctmgr-show-reservation.txt sacctmgr -P show reservation cluster="$cluster" start="$(iso "$first")" \
    end="$(iso "$now")" format=Name,TimeStart,TimeEnd,NodeNames,Flags,TRES
rm -f "$new/live"

# rows CONDITION OPTION...: the jobs that sacct lists and awk's CONDITION picks. A row may have several lines.
rows() {
    condition=$1
    shift
    sacct -a -X -D -n -P --delimiter='^|^' --noconvert -o "$jobs" "$@" >"$new/rows" 2>"$new/errors" &&
        ! grep -qi 'error' "$new/errors" &&
        awk -F '\\^\\|\\^' -v from="$((from == first ? 0 : from))" -v to="$to" -v now="$now" '
            NF > 20 && $2 ~ /^[0-9]+$/ {
                eligible = $11 + 0 > 0 && $11 + 0 < to; end = $13 + 0
                ends = end ? end >= from && (end < to || to == now) : to == now
                keep = $10 + 0 < now && ('"$condition"')
            }
            keep' "$new/rows"
}

# A day at a time spares slurmdbd; where MaxQueryTimeRange refuses that, less. A job goes with the slice of its end.
all_jobs() {
    echo "$jobs" | sed 's/,/^|^/g'
    slice=86400
    [ -z "$snapshot" ] || slice=$((now - first))
    from=$first
    while [ "$from" -lt "$now" ]; do
        to=$((from + slice < now ? from + slice : now))
        # Only a query by state or by id lists jobs that were never eligible.
        if { rows 'eligible && ends' -S "$(iso "$from")" -E "$(iso "$to")" &&
            rows '!eligible && end && ends' -S "$(iso "$from")" -E "$(iso "$to")" -s CA,DL; } >"$new/slice"; then
            cat "$new/slice"
            from=$to
        else
            slice=$((slice / 2))
            [ "$slice" -ge 300 ] && ! grep -q 'storage is disabled' "$new/errors" || return 1
        fi
    done
    [ -z "$snapshot" ] || return 0
    squeue -a -h -t PD -o %A >"$new/slice" || echo "left out, because squeue failed: jobs not yet eligible" >&2
    sort -un "$new/slice" | xargs -r -n 500 | tr ' ' , | while read -r ids; do
        rows '!eligible && !end' -j "$ids" || exit 1
    done
}

status=0
if ! all_jobs >"$new/workload.sacct"; then
    cat "$new/errors" >&2
    rm "$new/workload.sacct"
    if [ -n "$snapshot" ]; then
        echo "Past jobs are left out, because sacct failed, so predictions have little to learn from." >&2
    else
        echo "THE JOBS ARE LEFT OUT, because sacct failed. Under MaxQueryTimeRange, run this as an operator." >&2
        status=1
    fi
fi
rm -f "$new/rows" "$new/errors" "$new/slice"

# Any setting may hold a password or a token, so only the values that a simulation needs are kept.
needed="SLURM_VERSION JobDefaults @NEEDED@"
noted="@NOTED@"
awk -v needed=" $needed " -v noted=" $noted " '
    BEGIN { needed = tolower(needed); noted = tolower(noted) }
    /^Configuration data as of / { print; next }
    /Configuration:$/ { exit }
    $2 != "=" { next }
    { key = tolower($1); sub(/\[.*/, "", key) }
    index(needed, " " key " ") { print }
    index(noted, " " key " ") {
        print ($3 ~ /^([0-9]*|\(null\)?|[A-Za-z_]+\/[a-z_]+|[Nn][Oo]|[Yy]es|YES|NONE|UNLIMITED)$/ ? $0 : $1 " = hidden")
    }' "$new/scontrol-show-config.txt" >"$new/live"
mv "$new/live" "$new/scontrol-show-config.txt"
with_scripts=yes
# Names are replaced from here
with_scripts=

# Keep only fields that hold no free text, and replace the names of users, groups, accounts and reservations alike in
# every file.
attributes="Boards CoreCnt CoreIDs JobDefaults Level Switches Total TotalCPUs @ATTRIBUTES@"
awk -v attributes=" $attributes " '
function alias(kind, name,    lead) {
    match(name, /^[ -]*/); lead = substr(name, 1, RLENGTH); name = substr(name, RLENGTH + 1)
    if (name ~ /^(|root|ALL|\(null\))$/) return lead name
    if (!((kind, name) in seen)) seen[kind, name] = kind (++count[kind])
    return lead seen[kind, name]
}
function kindOf(title) {
    if (title ~ /^Users?$/) return "user"
    if (title ~ /^(Allow)?Groups?$/) return "group"
    if (title ~ /^Reservation(Name)?$/ || (title == "Name" && FILENAME ~ /reservation.txt$/)) return "reservation"
    if (title == "AllocNodes") return "host"
    return title ~ /^((Allow|Deny)?Accounts?|Par ?Name|ParentName|Def Acct)$/ ? "account" : ""
}
function table(    i, n, cell, line) {
    n = split($0, cell, FILENAME ~ /sacct$/ ? "\\^\\|\\^" : "\\|")
    if (FNR == 1) { columns = n; for (i = 1; i <= n; i++) title[i] = cell[i]; return $0 }
    # What is no row is a further line of free text.
    if (FILENAME ~ /event.txt$/ && (n < columns || cell[2] !~ /^[0-9][0-9T:-]+$/)) return ""
    for (i = 1; i <= columns; i++) {
        if (kindOf(title[i]) != "") cell[i] = alias(kindOf(title[i]), cell[i])
        if (title[i] == "State") sub(/ by .*/, "", cell[i])
        if (title[i] == "Reason" && FILENAME ~ /event.txt$/) cell[i] = "hidden"
        line = line (i == 1 ? "" : FILENAME ~ /sacct$/ ? "^|^" : "|") cell[i]
    }
    return line
}
function record(    i, j, n, key, value, name, line, dated) {
    if ($0 !~ /^(Node|Partition|Reservation|License|Switch)Name=/) return ""
    dated = match($0, / Reason=.*@[0-9]+\]/) ? substr($0, RSTART, RLENGTH) : ""
    sub(/.*@/, " Reason=hidden [root@", dated)
    sub(/ (Reason|Comment|Extra)=.*/, "")
    for (i = 1; i <= NF; i++) {
        key = substr($i, 1, index($i, "=") - 1)
        if (key == "" || (i > 1 && !index(tolower(attributes), " " tolower(key) " "))) continue
        value = substr($i, length(key) + 2)
        if (kindOf(key) != "") {
            # A name may hold blanks.
            while (i < NF && !index($(i + 1), "=")) value = value " " $(++i)
            n = split(value, name, ","); value = ""
            for (j = 1; j <= n; j++) value = value (j > 1 ? "," : "") alias(kindOf(key), name[j])
        }
        line = line (line == "" ? "" : " ") key "=" value
    }
    return line dated
}
function setting(    i, n, item, line) {
    if ($2 != "=" || !index($3, "=")) return $0
    n = split($3, item, ",")
    for (i = 1; i <= n; i++) {
        if (item[i] !~ /=([0-9.:-]+[KMGTP]?|min|max|avg)$/) sub(/=.*/, "=hidden", item[i])
        line = line (i > 1 ? "," : "") item[i]
    }
    return $1 " = " line
}
{
    kept = FILENAME ~ /config.txt$/ ? setting() : FILENAME ~ /scontrol[^\/]*$/ ? record() : table()
    printf "%s", (kept == "" ? "" : kept "\n") > (FILENAME ".new")
}' "$new"/*
for file in "$new"/*.new; do mv "$file" "${file%.new}"; done
# to here.

# From 25.05 a cluster may have several topologies, which only this shows.
if scontrol show topoconf >"$new/topology.yaml" 2>/dev/null && grep -q 'topology:' "$new/topology.yaml"; then
    rm -f "$new/scontrol-show-topology.txt"
else
    rm -f "$new/topology.yaml"
fi
if setting JobSubmitPlugins <"$new/scontrol-show-config.txt" | grep -qw lua; then
    etc=$(dirname "$(scontrol show config | setting SLURM_CONF)")
    if [ -z "$with_scripts" ]; then
        echo "job_submit.lua is left out, since it may name people." >&2
    elif [ -r "$etc/job_submit.lua" ]; then
        (cd "$etc" && find . -name '*.lua' ! -name cli_filter.lua ! -name burst_buffer.lua) | while IFS= read -r file; do
            mkdir -p "$new/${file%/*}" && cp "$etc/$file" "$new/$file"
        done
    else
        echo "$etc/job_submit.lua cannot be read here. Copy it into $out from the controller." >&2
    fi
fi

printf '%s\n' '# What this export covers, in epoch seconds.' "JobsFrom=$first" "WindowFrom=$since" "ExportedAt=$now" \
    "TimeZone=$zone" ${private:+"PrivateData=$private"} >"$new/export.conf"
mv "$new" "$out"
if [ -n "$private" ]; then
    echo "THE EXPORT IS INCOMPLETE: PrivateData hides other users' $private from you. Run this as an operator." >&2
    status=1
fi
next="check $out"
[ -z "$snapshot" ] || next="import $out --out queue"
echo "Copy $out to your own machine, and run there: slurmlab $next"
case $zone in [A-Z]*) echo "To see this cluster's local times there, set TZ=$zone" ;; esac
exit $status
