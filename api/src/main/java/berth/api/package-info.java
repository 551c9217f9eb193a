/** The Dropwizard application, and the way to run it inside a berth process. No sub-package uses this one. */
package berth.api;
