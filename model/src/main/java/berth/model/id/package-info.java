/** Names and IDs, each of which checks itself. */
package berth.model.id;
