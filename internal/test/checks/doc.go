// Package checks holds the tests of the repository as a whole: its layers, its docs,
// and its use from outside.
package checks
