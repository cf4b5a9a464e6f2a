package dev.slurmlab.formats.history;

import dev.slurmlab.api.Location;
import java.util.Arrays;
import java.util.List;

/** The cells of one row, one for each column. */
record Row(List<String> cells, Location location) {
    /** This row with every cell cut out once, for a reader that looks at most of them. */
    Row cut() {
        String[] texts = new String[cells.size()];
        for (int index = 0; index < texts.length; index++) {
            texts[index] = cells.get(index);
        }
        return new Row(Arrays.asList(texts), location);
    }

    /** The cell without surrounding blanks, or nothing for a column that is absent, whose index is -1. */
    String cell(int index) {
        return index < 0 ? "" : cells.get(index).trim();
    }
}
