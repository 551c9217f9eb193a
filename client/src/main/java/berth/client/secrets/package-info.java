/**
 * {@code berth secrets}, which also writes key files. It may use {@code command}, {@code output} and {@code rest}, and
 * no package of another noun.
 */
package berth.client.secrets;
