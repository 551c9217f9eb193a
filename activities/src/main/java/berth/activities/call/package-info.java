/**
 * How an activity calls a plugin: the lock for each volume, the send window, heartbeats, and the report of a failure.
 * It uses {@code plugin} and {@code secret}, and knows no particular RPC sequence.
 */
package berth.activities.call;
