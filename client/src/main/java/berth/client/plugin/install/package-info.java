/**
 * {@code berth plugin install} and {@code uninstall}. berth starts no driver itself: it turns a recipe into units for
 * systemd, and then checks that the driver answers and that the workers have found it.
 */
package berth.client.plugin.install;
