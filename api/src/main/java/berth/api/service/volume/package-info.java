/** Operations on volumes and snapshots. Of the other services it may use {@code change} and {@code lookup}. */
package berth.api.service.volume;
