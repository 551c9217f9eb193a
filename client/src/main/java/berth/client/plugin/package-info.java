/**
 * {@code berth plugin}, but for {@code plugin local}, which is a server. It may use {@code command}, {@code output}
 * and {@code rest}, and no package of another noun.
 */
package berth.client.plugin;
