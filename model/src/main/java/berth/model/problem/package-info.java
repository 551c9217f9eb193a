/** Problem codes, and the exception that carries one to a user. */
package berth.model.problem;
