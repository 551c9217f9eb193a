/**
 * {@code berth attach}, {@code berth detach} and {@code berth attachment}. It may use {@code command}, {@code output}
 * and {@code rest}, and no package of another noun.
 */
package berth.client.attachment;
