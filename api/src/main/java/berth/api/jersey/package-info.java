/**
 * The providers that give every resource the API's conventions: authorization, strict parameters and bodies, answers
 * that wait without a thread, and problem documents. It knows no particular resource.
 */
package berth.api.jersey;
