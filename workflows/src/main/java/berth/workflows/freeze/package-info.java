/** A cluster's freeze, from its cause to its thaw. */
@NullMarked
package berth.workflows.freeze;

import org.jspecify.annotations.NullMarked;
