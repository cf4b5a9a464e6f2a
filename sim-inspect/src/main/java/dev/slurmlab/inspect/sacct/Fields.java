package dev.slurmlab.inspect.sacct;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Release.Behaviour;
import dev.slurmlab.inspect.printing.Commas;
import dev.slurmlab.inspect.printing.TableStyle.Column;
import dev.slurmlab.inspect.printing.TableStyle.Overflow;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The fields of sacct, with their widths. */
final class Fields {
    static final String DEFAULT = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    static final String COMPLETION = "JobID,UID,JobName,Partition,NNodes,NodeList,State,End";
    static final String BRIEF = "JobID,State,ExitCode";
    static final String LONG =
            "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,"
                    + "MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,"
                    + "AveCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,"
                    + "ReqMem,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,"
                    + "MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,"
                    + "TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,"
                    + "TRESUsageInTot,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

    private static final Set<String> MOMENTS = Set.of("Submit", "Eligible", "Start", "End");

    private static final Set<String> NUMBERS =
            Set.of(("AllocCPUS AllocNodes AssocID ConsumedEnergyRaw CPUTime CPUTimeRAW"
                            + " DBIndex Elapsed ElapsedRaw GID NCPUS NNodes NTasks Planned PlannedCPU PlannedCPURAW Priority QOSRAW"
                            + " ReqCPUS ReservationId Reserved Restarts ResvCPU ResvCPURAW Suspended UID WCKeyID")
                    .split(" "));
    private static final int USUAL_WIDTH = 10;

    // In sacct's order, which decides what an abbreviation means. Older releases have the fields marked '<', newer
    // ones those marked '>', and the newest those marked '+'.
    private static final String TABLE = """
            Account AdminComment:15 AllocCPUS AllocNodes AllocTRES AssocID:7 AveCPU AveCPUFreq AveDiskRead:14
            AveDiskWrite:14 AvePages AveRSS AveVMSize BlockID:16 Cluster Comment:14 Constraints:19 ConsumedEnergy:14
            ConsumedEnergyRaw:17 Container:19 CPUTime CPUTimeRAW DBIndex:-10 DerivedExitCode:15 Elapsed ElapsedRaw
            Eligible:19 End:19 +Exclusive ExitCode:8 +Extra +FailedNode Flags:19 GID:6 Group:9 JobID:-12 JobIDRaw:-12
            JobName Layout:9 +Licenses MaxDiskRead:12 MaxDiskReadNode:15 MaxDiskReadTask:15 MaxDiskWrite:12
            MaxDiskWriteNode:16 MaxDiskWriteTask:16 MaxPages:8 MaxPagesNode:12 MaxPagesTask:14 MaxRSS MaxRSSNode
            MaxRSSTask MaxVMSize MaxVMSizeNode:14 MaxVMSizeTask:14 McsLabel:12 MinCPU MinCPUNode MinCPUTask NCPUS
            NNodes:8 NodeList:15 NTasks:8 +OriginalSLUID +OverSubscribe Partition >Planned >PlannedCPU >PlannedCPURAW
            Priority QOS QOSRAW:6 +QOSREQ Reason:22 ReqCPUFreq ReqCPUFreqGov:13 ReqCPUFreqMax:13 ReqCPUFreqMin:13
            ReqCPUS:8 ReqMem ReqNodes:8 ReqTRES Reservation:20 ReservationId:8 +ReqReservation +Restarts <Reserved
            <ResvCPU <ResvCPURAW +SegmentSize +SLUID Start:19 State +StdErr +StdIn +StdOut Submit:19 SubmitLine:20
            Suspended SystemComment:15 SystemCPU Timelimit TimelimitRaw TotalCPU TRESUsageInAve:14 TRESUsageInMax:14
            TRESUsageInMaxNode:18 TRESUsageInMaxTask:18 TRESUsageInMin:14 TRESUsageInMinNode:18 TRESUsageInMinTask:18
            TRESUsageInTot:14 TRESUsageOutAve:15 TRESUsageOutMax:15 TRESUsageOutMaxNode:19 TRESUsageOutMaxTask:19
            TRESUsageOutMin:15 TRESUsageOutMinNode:19 TRESUsageOutMinTask:19 TRESUsageOutTot:15 UID:6 User:9 UserCPU
            WCKey WCKeyID WorkDir:20""";

    private final List<Column> ofRelease = new ArrayList<>();
    private final List<Column> others = new ArrayList<>();

    /** The fields of a release. Those of other releases, and the {@code imported} columns, can be asked for by name. */
    Fields(Release release, List<String> imported) {
        for (String entry : TABLE.replace('\n', ' ').split(" ", -1)) {
            boolean present = switch (entry.charAt(0)) {
                case '<' -> !release.has(Behaviour.SACCT_PLANNED_FIELDS);
                case '>' -> release.has(Behaviour.SACCT_PLANNED_FIELDS);
                case '+' -> release.has(Behaviour.NEWER_CLIENT_LAYOUTS);
                default -> true;
            };
            String[] parts =
                    entry.substring(Character.isLetter(entry.charAt(0)) ? 0 : 1).split(":", -1);
            int width = parts.length > 1 ? Integer.parseInt(parts[1]) : USUAL_WIDTH;
            (present ? ofRelease : others).add(new Column(parts[0], width, overflow(parts[0])));
        }
        imported.forEach(name -> others.add(new Column(name, USUAL_WIDTH)));
    }

    /** Reads a list such as {@code jobid,JobName%30}. */
    List<Column> parse(String list) {
        List<Column> columns = new ArrayList<>();
        for (String item : Commas.items(list)) {
            String name = item.contains("%") ? item.substring(0, item.indexOf('%')) : item;
            if (name.equalsIgnoreCase("ALL")) {
                ofRelease.forEach(column -> columns.add(column.resized(item)));
            } else {
                columns.add(find(name).resized(item));
            }
        }
        return columns;
    }

    /** Prints the names four to a line, as {@code sacct --helpformat} does. */
    void printNames(PrintWriter out) {
        for (int i = 0; i < ofRelease.size(); i++) {
            boolean last = i % 4 == 3 || i == ofRelease.size() - 1;
            out.printf(Locale.ROOT, "%-19s%s", ofRelease.get(i).header(), last ? "\n" : " ");
        }
    }

    private static Overflow overflow(String field) {
        if (MOMENTS.contains(field)) {
            return Overflow.CUT;
        }
        return NUMBERS.contains(field) ? Overflow.SPILL : Overflow.MARK;
    }

    private Column find(String name) {
        return Column.abbreviated(name, ofRelease)
                .or(() -> Column.abbreviated(name, others))
                .orElseThrow(() -> new InputException(
                        "sacct: error: Invalid field requested: \"" + name + "\"",
                        "sacct --helpformat lists the fields"));
    }
}
