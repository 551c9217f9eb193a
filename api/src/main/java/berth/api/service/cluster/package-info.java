/** Operations on clusters, nodes and plugins. Of the other services it may use {@code change} and {@code lookup}. */
package berth.api.service.cluster;
