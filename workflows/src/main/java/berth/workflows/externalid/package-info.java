/** The workflow whose ID keeps two volumes off one external ID. */
package berth.workflows.externalid;
