// This keeps node_modules out of the Go module.
module github.com/synth/synth/web

go 1.26
