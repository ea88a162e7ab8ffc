package io.factwatch.generate;

import java.util.LinkedHashMap;
import java.util.Map;

/** Builds ordered maps, which become YAML and JSON. */
final class OrderedMaps {
    private OrderedMaps() {}

    /** Keys and values in turn. */
    static Map<String, Object> of(Object... entries) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int index = 0; index < entries.length; index += 2) {
            map.put((String) entries[index], entries[index + 1]);
        }
        return map;
    }
}
