/** The gauges on {@code /metrics} that count what the clusters hold. It reads through the services. */
package berth.api.metrics;
