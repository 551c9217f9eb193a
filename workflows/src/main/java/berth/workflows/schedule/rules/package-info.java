/** The rules of a schedule of snapshots. */
@NullMarked
package berth.workflows.schedule.rules;

import org.jspecify.annotations.NullMarked;
