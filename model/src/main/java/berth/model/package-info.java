/** Values that every part of berth shares. It may use the JDK and Jackson's annotations. */
package berth.model;
