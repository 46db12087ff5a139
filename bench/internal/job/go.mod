module github.com/synth/synth/bench/internal/job

go 1.26
