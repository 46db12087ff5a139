// This keeps node_modules out of the Go module.
module github.com/synth/synth/examples/chat/web

go 1.26
