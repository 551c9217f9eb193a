package berth.files.definition;

import berth.model.rest.volume.ClassJson;

/**
 * A class that a file defines.
 *
 * @param origin the file and line
 * @param body what to PUT, secrets included
 */
public record ClassDefinition(String name, String origin, ClassJson body) {}
