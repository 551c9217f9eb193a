/**
 * The typed client of the REST API: routes, connection options and JSON binding. It uses no other package of this
 * module.
 */
package berth.client.rest;
