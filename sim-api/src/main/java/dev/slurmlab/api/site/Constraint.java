package dev.slurmlab.api.site;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@code --constraint} expression, evaluated on the cluster.
 *
 * @param nodes those that may be used at all
 * @param alternatives from {@code [a|b]}: all nodes must lie in one of these; empty otherwise
 * @param groups from {@code a*2}: so many nodes must come from each
 * @param disjoint whether no node may serve two groups, as within brackets
 */
public record Constraint(NodeMask nodes, List<NodeMask> alternatives, List<Group> groups, boolean disjoint) {
    /** The problem of an expression that cannot be read. */
    public static final String MALFORMED = "the constraint is malformed";

    /** The nodes that have each feature. */
    public static Map<String, NodeMask> features(Cluster cluster) {
        Map<String, NodeMask> features = new HashMap<>();
        for (int node = 0; node < cluster.size(); node++) {
            for (String name : cluster.node(node).features()) {
                features.computeIfAbsent(name, absent -> new NodeMask(cluster.size()))
                        .add(node);
            }
        }
        return features;
    }

    /** Some nodes, and how many of them are needed; 0 means that every node must be one of them. */
    public record Group(NodeMask nodes, int count) {}

    /** {@code features} has the nodes of each. Throws {@link InputException} if the expression is malformed or names an unknown feature. */
    public static Constraint parse(String text, Map<String, NodeMask> features, int size) {
        if (text.isEmpty()) {
            return new Constraint(NodeMask.all(size), List.of(), List.of(), false);
        }
        return new Parser(text, features, size).parse();
    }

    public int leastNodes() {
        int least = 0;
        for (Group group : groups) {
            least = disjoint ? least + group.count : Math.max(least, group.count);
        }
        return least;
    }

    /** Reads left to right: {@code &} and {@code |} have no precedence. */
    private static final class Parser {
        private static final String SYMBOLS = "&|,*()[]";

        private final String text;
        private final Map<String, NodeMask> features;
        private final int size;
        private final List<NodeMask> alternatives = new ArrayList<>();
        private final List<Group> groups = new ArrayList<>();
        private boolean bracketSeen;
        private boolean disjoint;
        private boolean inParentheses;
        private int at;

        Parser(String text, Map<String, NodeMask> features, int size) {
            this.text = text;
            this.features = features;
            this.size = size;
        }

        Constraint parse() {
            NodeMask nodes = expression();
            require(at == text.length());
            return new Constraint(nodes, List.copyOf(alternatives), List.copyOf(groups), disjoint);
        }

        private NodeMask expression() {
            NodeMask nodes = operand();
            while (true) {
                if (takesAnd()) {
                    nodes.and(operand());
                } else if (takes('|')) {
                    nodes.or(operand());
                } else {
                    return nodes;
                }
            }
        }

        private NodeMask operand() {
            if (takes('[')) {
                return bracket();
            }
            Group term = term();
            if (term.count == 0) {
                return term.nodes;
            }
            require(!inParentheses);
            groups.add(term);
            return NodeMask.all(size);
        }

        private NodeMask bracket() {
            require(!bracketSeen && !inParentheses);
            bracketSeen = true;
            List<Group> terms = new ArrayList<>(List.of(term()));
            disjoint = terms.get(0).count > 0;
            while (disjoint ? takesAnd() : takes('|')) {
                terms.add(term());
            }
            require(takes(']') && terms.stream().allMatch(term -> (term.count > 0) == disjoint));
            if (disjoint) {
                groups.addAll(terms);
                return NodeMask.all(size);
            }
            NodeMask any = new NodeMask(size);
            for (Group term : terms) {
                alternatives.add(term.nodes);
                any.or(term.nodes);
            }
            return any;
        }

        private Group term() {
            NodeMask nodes;
            if (takes('(')) {
                require(!inParentheses);
                inParentheses = true;
                nodes = expression();
                inParentheses = false;
                require(takes(')'));
            } else {
                String name = word();
                NodeMask known = features.get(name);
                if (known == null) {
                    require(!name.isEmpty());
                    throw new InputException(
                            "no node has the feature " + name, "name one that slurm.conf gives a node");
                }
                nodes = known.copy();
            }
            if (!takes('*')) {
                return new Group(nodes, 0);
            }
            String count = word();
            require(count.matches("[1-9]\\d{0,6}"));
            return new Group(nodes, Integer.parseInt(count));
        }

        private String word() {
            int from = at;
            while (at < text.length() && SYMBOLS.indexOf(text.charAt(at)) < 0) {
                at++;
            }
            return text.substring(from, at).strip();
        }

        private boolean takesAnd() {
            return takes('&') || takes(',');
        }

        private boolean takes(char symbol) {
            boolean next = at < text.length() && text.charAt(at) == symbol;
            at += next ? 1 : 0;
            return next;
        }

        private static void require(boolean wellFormed) {
            if (!wellFormed) {
                throw new InputException(MALFORMED, "write it like a&b, a|b or [a*2&b*1]");
            }
        }
    }
}
