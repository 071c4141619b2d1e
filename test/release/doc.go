// Package release holds this checkout to what earlier releases promised, using
// their real programs: it must open what they stored, work with their daemon and
// their command line, install the same hooks, and keep their Go API.
//
// The one stored format that heed does not write, window.json, is checked against
// a sample by the window's own tests in app.
package release
