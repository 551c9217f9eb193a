/** Translates request bodies into the services' values, and the workflows' views into answers. It does no I/O. */
package berth.api.mapping;
