/** The parts that answers on several subjects share. It uses no other package of the REST records. */
package berth.model.rest.common;
