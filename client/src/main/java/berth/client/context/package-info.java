/** The commands for named connections. */
@NullMarked
package berth.client.context;

import org.jspecify.annotations.NullMarked;
