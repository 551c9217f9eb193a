/** What is wrong with a cluster, for the console and {@code berth status}. */
@NullMarked
package berth.api.service.status;

import org.jspecify.annotations.NullMarked;
