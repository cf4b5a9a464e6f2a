package dev.slurmlab.formats.sbatch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An option of sbatch, srun or salloc, and how far it is modelled.
 *
 * @param name without dashes
 * @param letter the short form, or empty
 * @param note how it is approximated, or what is lost; may be empty
 */
public record SbatchOption(String name, String letter, Value value, Clients clients, Status status, String note) {
    /** Whether the option takes a value. An optional one must be attached, as in {@code --nice=5}. */
    public enum Value {
        NONE,
        REQUIRED,
        OPTIONAL
    }

    /** The commands that have the option. */
    public enum Clients {
        ALL,
        SBATCH,
        SRUN_SALLOC
    }

    /** How far the simulation follows the option. */
    public enum Status {
        MODELLED,
        APPROXIMATED,
        NOT_MODELLED,
        NO_EFFECT
    }

    // Each item is [client prefix]name[/letter][= or ?], where b: is sbatch only and r: is srun and salloc only.
    private static final String MODELLED = """
            account/A= b:array/a= begin/b= constraint/C= contiguous core-spec/S= cores-per-socket= cpus-per-gpu=
            cpus-per-task/c= deadline= dependency/d= exclude/x= extra-node-info/B= gpus/G= gpus-per-node=
            gpus-per-socket= gpus-per-task= gres= hold/H job-name/J= b:kill-on-invalid-dep= licenses/L= mem=
            mem-per-cpu= mem-per-gpu= mincpus= nice? b:no-requeue nodelist/w= ntasks/n= ntasks-per-core=
            ntasks-per-gpu= ntasks-per-node= tasks-per-node= overcommit/O oversubscribe/s share partition/p= prefer=
            qos/q= b:requeue? reservation= sockets-per-node= spread-job switches= threads-per-core= time/t= time-min=
            tmp= tres-per-task= uid= use-min-nodes comment=
            no-kill/k? nodes/N= test-only
            clusters/M= cluster= segment= spread-segments consolidate-segments
            """;

    private static final String APPROXIMATED = """
            exclusive? =mcs is taken as plain --exclusive
            gres-flags= only enforce-binding and disable-binding are modelled
            hint= nomultithread, compute_bound and memory_bound are taken as --threads-per-core=1
            """;

    private static final String NOT_MODELLED = """
            bb= burst buffers are not staged
            bbf= burst buffers are not staged
            b:batch= the batch host may be any of the job's nodes
            cluster-constraint= federation is not modelled
            delay-boot= nodes are not rebooted to change features
            distribution/m= tasks are laid out as by default
            extra= extra constraints are not tested
            gid= the job keeps its user's group
            r:immediate/I? the job waits like any other
            r:jobid= the step is taken as a job of its own
            mcs-label= jobs share nodes whatever their label
            mem-update= the job keeps the memory that it asked for
            network= network resources are not counted
            nodefile/F= the file is not read; use --nodelist
            ntasks-per-socket= tasks may share a socket freely
            priority= the priority is computed as for any job
            reboot nodes are not rebooted
            resources= hierarchical resources are not counted
            resv-ports? ports are not counted
            thread-spec= no threads are set aside
            """;

    private static final String NO_EFFECT = """
            acctg-freq= chdir/D= workdir= container= container-id= container-type= cpu-freq= error/e= export= b:export-file=
            get-user-env? gpu-bind= gpu-freq= help/h b:ignore-pbs input/i= mail-type= mail-user= mem-bind=
            oom-kill-step? open-mode= output/o= b:parsable power= profile= propagate? quiet/Q signal= stepmgr
            tres-bind= usage verbose/v version/V b:wait/W wait-all-nodes= wckey= b:wrap= b:checkpoint=
            b:checkpoint-dir= r:accel-bind= r:bcast? r:bcast-exclude= r:bell r:compress? r:cpu-bind= r:cpu_bind=
            r:disable-status/X r:epilog= r:exact r:het-group= r:interactive r:kill-command? r:kill-on-bad-exit/K?
            r:label/l r:mpi= r:msg-timeout= r:multi-prog r:no-allocate/Z r:no-bell r:no-shell r:overlap
            r:preserve-env/E r:prolog= r:pty? r:quit-on-interrupt r:relative/r= r:send-libs? r:slurmd-debug=
            r:task-epilog= r:task-prolog= r:threads/T= r:unbuffered/u r:wait/W= x11?
            """;

    private static final List<SbatchOption> ALL = table();

    /** Every option, by name. */
    public static List<SbatchOption> all() {
        return ALL;
    }

    private static List<SbatchOption> table() {
        List<SbatchOption> table = new ArrayList<>();
        for (String item : MODELLED.strip().split("\\s+", -1)) {
            table.add(row(item, Status.MODELLED));
        }
        for (String item : NO_EFFECT.strip().split("\\s+", -1)) {
            table.add(row(item, Status.NO_EFFECT));
        }
        APPROXIMATED.lines().forEach(line -> table.add(row(line, Status.APPROXIMATED)));
        NOT_MODELLED.lines().forEach(line -> table.add(row(line, Status.NOT_MODELLED)));
        table.sort(Comparator.comparing(SbatchOption::name));
        return List.copyOf(table);
    }

    private static SbatchOption row(String line, Status status) {
        String[] parts = line.split(" ", 2);
        String item = parts[0];
        Clients clients =
                item.startsWith("b:") ? Clients.SBATCH : item.startsWith("r:") ? Clients.SRUN_SALLOC : Clients.ALL;
        Value value = item.endsWith("=") ? Value.REQUIRED : item.endsWith("?") ? Value.OPTIONAL : Value.NONE;
        String[] names = item.substring(clients == Clients.ALL ? 0 : 2, item.length() - (value == Value.NONE ? 0 : 1))
                .split("/", 2);
        return new SbatchOption(
                names[0], names.length > 1 ? names[1] : "", value, clients, status, parts.length > 1 ? parts[1] : "");
    }
}
