/** berth backup and berth restore, and their file. */
@NullMarked
package berth.client.backup;

import org.jspecify.annotations.NullMarked;
