/** A cluster's records on their way to a backup, and back. */
@NullMarked
package berth.api.service.backup;

import org.jspecify.annotations.NullMarked;
