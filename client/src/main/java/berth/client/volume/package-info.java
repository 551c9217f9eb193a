/**
 * {@code berth volume}. It is the only package that reads volume files. It may use {@code command}, {@code output} and
 * {@code rest}, and no package of another noun.
 */
package berth.client.volume;
