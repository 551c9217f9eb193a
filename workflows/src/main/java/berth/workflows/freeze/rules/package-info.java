/** What a freeze waits for, free of Temporal. */
@NullMarked
package berth.workflows.freeze.rules;

import org.jspecify.annotations.NullMarked;
