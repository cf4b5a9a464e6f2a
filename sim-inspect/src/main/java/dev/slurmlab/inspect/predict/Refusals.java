package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.formats.output.Figures;
import java.util.ArrayList;
import java.util.List;

/** Hears which jobs of a history its configuration would not have taken. */
final class Refusals implements RunListener {
    private final List<Rejection> refused = new ArrayList<>();

    @Override
    public void rejected(Rejection rejection) {
        refused.add(rejection);
    }

    void warn(Warnings warnings) {
        if (!refused.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "the configuration refuses " + Figures.count(refused.size(), "job")
                            + " of the history, which the prediction lacks; the first is "
                            + refused.get(0).submission().label() + ": "
                            + refused.get(0).message());
        }
    }
}
