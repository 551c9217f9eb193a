/** The HTTP layer's refusals, and the problem documents that they become. It uses no other package of the API. */
package berth.api.problem;
