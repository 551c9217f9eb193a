/** What is kept outside Temporal, in hosts' ledgers and in backups, and what a host reports of it. */
@NullMarked
package berth.workflows.ledger;

import org.jspecify.annotations.NullMarked;
