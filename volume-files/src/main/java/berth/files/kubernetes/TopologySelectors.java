package berth.files.kubernetes;

import berth.files.definition.Vocabulary;
import berth.files.syntax.FileLimits;
import berth.files.syntax.Mapping;
import berth.files.syntax.WarningLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Expands Kubernetes' selectors, "this key is one of these values", into CSI's list of topologies. */
final class TopologySelectors {
    private TopologySelectors() {}

    static List<Map<String, String>> ofNodeAffinity(Mapping affinity, WarningLog warnings) {
        List<List<Mapping>> terms = new ArrayList<>();
        Mapping required = affinity.allowOnly("required").block("required").allowOnly("nodeSelectorTerms");
        for (Mapping term : required.blocks("nodeSelectorTerms")) {
            term.allowOnly("matchExpressions", "matchFields");
            if (term.has("matchFields")) {
                warnings.add(term.placeOf("matchFields"), "matchFields has no equivalent, and is left out.");
            }
            List<Mapping> expressions = new ArrayList<>();
            for (Mapping expression : term.blocks("matchExpressions")) {
                String operator = expression
                        .allowOnly("key", "operator", "values")
                        .parsed("operator", Vocabulary.KUBERNETES_OPERATORS::parse)
                        .orElseThrow(() -> expression.missing("operator"));
                if (operator.equals("In")) {
                    expressions.add(expression);
                } else {
                    warnings.add(
                            expression.placeOf("operator"),
                            "CSI topology has no " + operator + ", so this condition is left out.");
                }
            }
            terms.add(expressions);
        }
        return anyOf(terms);
    }

    static List<Map<String, String>> ofAllowed(List<Mapping> allowed) {
        return anyOf(allowed.stream()
                .map(term -> term.allowOnly("matchLabelExpressions").blocks("matchLabelExpressions").stream()
                        .map(expression -> expression.allowOnly("key", "values"))
                        .toList())
                .toList());
    }

    private static List<Map<String, String>> anyOf(List<List<Mapping>> terms) {
        // One term with no condition allows every node.
        if (terms.stream().anyMatch(List::isEmpty)) {
            return List.of();
        }
        List<Map<String, String>> places = new ArrayList<>();
        for (List<Mapping> term : terms) {
            places.addAll(allOf(term));
            refuseTooMany(term.get(0), places.size());
        }
        return places;
    }

    private static List<Map<String, String>> allOf(List<Mapping> expressions) {
        List<Map<String, String>> places = List.of(Map.of());
        for (Mapping expression : expressions) {
            String key = expression.required("key");
            List<String> values = expression.texts("values");
            refuseTooMany(expression, (long) places.size() * values.size());
            List<Map<String, String>> narrowed = new ArrayList<>();
            for (Map<String, String> place : places) {
                for (String value : values) {
                    if (place.getOrDefault(key, value).equals(value)) {
                        Map<String, String> segments = new LinkedHashMap<>(place);
                        segments.put(key, value);
                        narrowed.add(segments);
                    }
                }
            }
            if (narrowed.isEmpty()) {
                throw expression.place().error("No node can meet this condition. List the values that it may have.");
            }
            places = narrowed;
        }
        return places;
    }

    private static void refuseTooMany(Mapping at, long places) {
        if (places > FileLimits.TOPOLOGIES) {
            throw at.place().error("This spells out to over " + FileLimits.TOPOLOGIES + " places. List fewer values.");
        }
    }
}
