/**
 * The connection to a plugin's socket, its health and its capabilities. It makes no call about a volume, and does not
 * talk to Temporal.
 */
package berth.activities.plugin;
