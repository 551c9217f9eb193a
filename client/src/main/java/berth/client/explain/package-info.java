/**
 * {@code berth explain}, and the rules that choose its advice. It changes nothing. It may use {@code command}, {@code
 * output} and {@code rest}, and no package of another noun.
 */
package berth.client.explain;
