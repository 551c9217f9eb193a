/** The console, the reference and its OpenAPI document. None of them holds a cluster's data. */
package berth.api.pages;
