package dev.slurmlab.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What docs/run-db.md promises to people who query run.db themselves. */
class PublicSchemaTest {
    @TempDir
    Path scratch;

    @Test
    void theViewsHaveTheDocumentedColumns() throws SQLException {
        JobRecord ran = Samples.job(7, 100, 130, 200)
                .eligible(110)
                .suspensions(List.of(new TimeSpan(140, 150)))
                .allocated(Tres.parse("cpu=4,mem=1G,gres/gpu=2"))
                .columns(Map.of("WorkDir", "/home"))
                .build();
        Samples.store(
                scratch.resolve("run"), List.of(ran, Samples.job(8, 120, -1, -1).build()));

        assertThat(query("SELECT record, job_id, display_id, label, name, user, uid, group_name, gid, account,"
                        + " partition_name, qos, reservation, constraints, exit_code, signal, reason, started_by, restarts,"
                        + " requeued, priority, time_limit_s, req_tres, req_cpus, req_nodes, req_mem_mb, req_gpus, alloc_tres,"
                        + " alloc_nodes, alloc_billing, node_list FROM jobs"))
                .hasSize(2);
        assertThat(
                        query(
                                "SELECT display_id, state, submit_time, eligible_time, start_time, end_time, wait_s, elapsed_s,"
                                        + " alloc_cpus, alloc_mem_mb, alloc_gpus, json_extract(columns, '$.WorkDir') FROM jobs ORDER BY record"))
                .containsExactly(
                        "7 COMPLETED 100 110 130 200 20 60 4 1024 2 /home",
                        "8 PENDING 120 120 null null null null 0 0 0 null");
        assertThat(query("SELECT record, phase, start_time, end_time FROM spans ORDER BY record, start_time"))
                .containsExactly(
                        "1 INELIGIBLE 100 110",
                        "1 PENDING 110 130",
                        "1 RUNNING 130 200",
                        "1 SUSPENDED 140 150",
                        "2 PENDING 120 null");
        assertThat(query("PRAGMA user_version")).containsExactly("1");
    }

    private List<String> query(String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + scratch.resolve("run/run.db"));
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                StringJoiner line = new StringJoiner(" ");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    line.add(rows.getString(column));
                }
                lines.add(line.toString());
            }
        }
        return lines;
    }
}
