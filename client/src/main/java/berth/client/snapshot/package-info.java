/**
 * {@code berth snapshot}. It may use {@code command}, {@code output} and {@code rest}, and no package of another noun.
 */
package berth.client.snapshot;
