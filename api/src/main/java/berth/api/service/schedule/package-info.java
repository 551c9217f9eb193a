/** Schedules of snapshots. */
@NullMarked
package berth.api.service.schedule;

import org.jspecify.annotations.NullMarked;
