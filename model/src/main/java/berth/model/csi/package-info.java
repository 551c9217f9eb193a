/** CSI's enums and values. */
package berth.model.csi;
