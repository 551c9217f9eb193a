/** The bodies and answers about volumes, attachments and snapshots. It may use {@code rest.common}. */
package berth.model.rest.volume;
