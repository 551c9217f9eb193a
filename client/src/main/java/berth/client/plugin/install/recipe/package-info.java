/** Recipes: all that differs between drivers, as data. It reads files, and knows nothing of systemd or the API. */
package berth.client.plugin.install.recipe;
