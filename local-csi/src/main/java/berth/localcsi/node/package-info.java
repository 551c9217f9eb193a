/**
 * CSI's Node service: stage, publish, measure and grow. May use any package of the driver but its root and {@code
 * controller}.
 */
package berth.localcsi.node;
