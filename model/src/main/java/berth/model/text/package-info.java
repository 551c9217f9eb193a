/** Sizes, durations and names as users write them. */
package berth.model.text;
