// Package release holds what the linker writes into the command of a release archive.
package release

// Version is the release's tag, and Commit its whole hash. Both are empty in any other build.
var Version, Commit string
