// Package browser tests the HTML report in headless Chromium. It is a module of
// its own, so that the driver stays out of users' module graphs.
package browser
