// Package formats tests that what each release stored still opens, whole, and goes on.
//
// A folder of testdata was written by one release, and never changes. After a change to
// any stored format, add another:
//
//	go test ./cmd/synth/internal/formats -run Write -write v3
package formats
