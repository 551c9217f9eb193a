/**
 * Checks CSI requests and turns them into values, and turns failures into gRPC statuses. Uses no other package of the
 * driver. The fields of {@code Access} and {@code Ownership} are stored.
 */
package berth.localcsi.request;
