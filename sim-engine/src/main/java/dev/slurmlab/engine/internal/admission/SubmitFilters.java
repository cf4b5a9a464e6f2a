package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.accounts.AssociationTree;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;
import java.util.function.BiFunction;

/** The site's submit filters, in their order, and what they may know. */
public record SubmitFilters(
        List<SubmitFilter> all,
        Site site,
        Clock clock,
        JobTable jobTable,
        AssociationTree associations,
        Reservations reservations) {
    /** {@code component} is -1 unless the job is heterogeneous. */
    JobRequest submit(JobRequest request, boolean ofHistory, int component) {
        return all.isEmpty()
                ? request
                : through(
                        request, (filter, next) -> filter.filter(next, new Occasion(this, next, ofHistory, component)));
    }

    public JobRequest update(LiveJob job, JobRequest wanted) {
        int component = job.family.isHeterogeneous() ? job.component : -1;
        return through(
                wanted,
                (filter, next) ->
                        filter.filter(job, next, new Occasion(this, next, job.submission.isOfHistory(), component)));
    }

    private JobRequest through(JobRequest request, BiFunction<SubmitFilter, JobRequest, JobRequest> step) {
        JobRequest filtered = request;
        try {
            for (SubmitFilter filter : all) {
                filtered = step.apply(filter, filtered);
            }
        } catch (SubmitFilter.Refusal e) {
            throw new Refused(e.error(), String.valueOf(e.getMessage()));
        }
        return filtered;
    }

    private record Occasion(SubmitFilters of, JobRequest request, boolean isOfHistory, int component)
            implements SubmitFilter.Occasion {
        @Override
        public String defaultAccount() {
            return of.associations.defaultAccount(request.user());
        }

        @Override
        public List<String> qos() {
            return of.associations.qosOf(request);
        }

        @Override
        public List<Job> jobs() {
            return List.copyOf(of.jobTable.all());
        }

        @Override
        public List<Reservation> reservations() {
            return of.reservations.describe(of.site.cluster());
        }
    }
}
