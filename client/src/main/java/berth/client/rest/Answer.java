package berth.client.rest;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The API's answer to a change that it accepted.
 *
 * @param finished false if the wait ran out first; the work goes on
 * @param body the state of what was changed
 */
public record Answer(boolean finished, JsonNode body) {}
