/** The reads that several subjects share. It may use {@code berth.temporal} and the workflows' states. */
package berth.api.service.lookup;
