// Package layout has the tests that hold the module's folders and imports in place.
package layout
