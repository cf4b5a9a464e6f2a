package dev.slurmlab.analysis.page;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.html.HtmlEscapers;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One self-contained HTML page, built from top to bottom. All text that it is given stays text. */
public final class Page {
    /** A headline figure, with a small note under it that may be empty. */
    public record Figure(String label, String value, String note) {}

    /** A line of a summary; the {@code lead} stands out. */
    public record Fact(String label, String text, boolean lead) {
        public Fact(String label, String text) {
            this(label, text, false);
        }

        /** The same lines for a terminal. */
        public static String text(List<Fact> facts) {
            return facts.stream()
                    .map(fact -> Strings.padEnd(fact.label(), 10, ' ') + Harmless.line(fact.text()) + "\n")
                    .collect(Collectors.joining());
        }
    }

    private final String title;
    private final String subtitle;
    private final StringBuilder contents = new StringBuilder();
    private final StringBuilder body = new StringBuilder();
    private final List<Json> charts = new ArrayList<>();
    private int sections;

    public Page(String title, String subtitle) {
        this.title = title;
        this.subtitle = subtitle;
    }

    /** Begins a section, and lists it at the top of the page. */
    public Page section(String heading) {
        String id = "section-" + ++sections;
        contents.append("<a href=\"#" + id + "\">" + escape(heading) + "</a>\n");
        return add("<h2 id=\"" + id + "\">" + escape(heading) + "</h2>");
    }

    public Page text(String paragraph) {
        return add("<p>" + escape(paragraph) + "</p>");
    }

    /** A paragraph that stands out, for a verdict or a caveat. */
    public Page note(String paragraph) {
        return add("<p class=\"note\">" + escape(paragraph) + "</p>");
    }

    /** Text whose lines and blanks matter. */
    public Page code(String text) {
        return add("<pre class=\"code\">" + escape(text) + "</pre>");
    }

    public Page figures(List<Figure> figures) {
        add("<dl class=\"figures\">");
        for (Figure figure : figures) {
            add("<div><dt>" + escape(figure.label()) + "</dt><dd>" + escape(figure.value()) + "</dd><dd><small>"
                    + escape(figure.note()) + "</small></dd></div>");
        }
        return add("</dl>");
    }

    public Page facts(List<Fact> facts) {
        add("<dl class=\"facts\">");
        facts.forEach(fact -> add("<dt>" + escape(fact.label())
                + (fact.lead() ? "</dt><dd class=\"lead\">" : "</dt><dd>") + escape(fact.text()) + "</dd>"));
        return add("</dl>");
    }

    /** What follows begins a new sheet in print. */
    public Page newSheet() {
        return add("<div class=\"sheet\"></div>");
    }

    public Page table(TextTable table) {
        List<String> classes = IntStream.range(0, table.headings().size())
                .mapToObj(column -> table.isNumeric(column) ? " class=\"n\"" : "")
                .toList();
        add("<div class=\"table\"><table><thead>");
        row("th", table.headings(), classes);
        add("</thead><tbody>");
        table.rows().forEach(cells -> row("td", cells, classes));
        return add("</tbody></table></div>");
    }

    /** A table that stays folded until the reader opens it. */
    public Page foldedTable(String caption, TextTable table) {
        return add("<details><summary>" + escape(caption) + "</summary>")
                .table(table)
                .add("</details>");
    }

    /** A chart across the page. */
    public Page chart(Chart chart) {
        charts.add(chart.option());
        return add("<figure><figcaption>" + escape(chart.title()) + "</figcaption><div class=\"chart\" role=\"img\""
                + " aria-label=\"" + escape(chart.title()) + "\" style=\"height:" + chart.height()
                + "px\"></div></figure>");
    }

    /** Charts in two columns, where the page is wide enough. */
    public Page charts(List<Chart> several) {
        add("<div class=\"columns\">");
        several.forEach(this::chart);
        return add("</div>");
    }

    public String html() {
        String library = resource("echarts/echarts.min.js");
        String script = resource("page.js");

        return String.join(
                "\n",
                // The policy lets only these two scripts run, and nothing be fetched.
                Output.PAGE_START + hash(library) + "' 'sha256-" + hash(script) + "'\">",
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
                "<title>" + escape(title) + "</title>",
                "<style>" + resource("page.css") + "</style></head><body>",
                "<header><h1>" + escape(title) + "</h1><p>" + escape(subtitle) + "</p>",
                "<nav>" + (sections > 2 ? contents : "") + "</nav></header>",
                "<main><noscript><p class=\"note\">The charts need JavaScript.</p></noscript>",
                body + "</main>",
                footer(),
                "<script id=\"charts\" type=\"application/json\">" + Json.compact(charts) + "</script>",
                "<script>" + library + "</script>",
                "<script>" + script + "</script>",
                "</body></html>\n");
    }

    private static String footer() {
        String licences = resource("echarts/NOTICE") + resource("echarts/LICENSE") + resource("echarts/LICENSE-d3");
        return "<footer><details><summary>Made by slurmlab. Charts by Apache ECharts.</summary><pre>" + escape(licences)
                + "</pre></details></footer>";
    }

    private void row(String tag, List<String> cells, List<String> classes) {
        body.append("<tr>");
        for (int column = 0; column < cells.size(); column++) {
            body.append("<" + tag + classes.get(column) + ">" + escape(cells.get(column)) + "</" + tag + ">");
        }
        add("</tr>");
    }

    private Page add(String markup) {
        body.append(markup).append('\n');
        return this;
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }

    // A browser hashes a script after it has made the line ends uniform.
    private static String resource(String name) {
        try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String script) {
        HashCode digest = Hashing.sha256().hashString(script, StandardCharsets.UTF_8);
        return Base64.getEncoder().encodeToString(digest.asBytes());
    }
}
