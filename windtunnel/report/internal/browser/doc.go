// Package browser tests the HTML report in headless Chromium and Firefox, which
// it drives with WebDriver BiDi. It is a module of its own, so that the driver
// stays out of users' module graphs.
//
// A test starts with eachBrowser. The tests need a Unix system with chromium,
// chromedriver, and firefox-esr or firefox on the PATH. Without Firefox its
// subtests are skipped, unless the environment variable CI is set.
package browser
