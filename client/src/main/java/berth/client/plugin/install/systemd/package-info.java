/** Writes a driver's units, and runs {@code systemctl} and the container engine. It never calls the API. */
package berth.client.plugin.install.systemd;
