/** A schedule's workflow, and the one by which Temporal's Schedule fires it. */
@NullMarked
package berth.workflows.schedule;

import org.jspecify.annotations.NullMarked;
