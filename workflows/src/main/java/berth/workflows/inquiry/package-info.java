/** Short workflows that put one question to a driver. */
package berth.workflows.inquiry;
