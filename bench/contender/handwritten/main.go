// A loop on net/http and encoding/json alone, with no validation, events or journal. With the
// argument "sync" it also overwrites one page of a file after each step, and waits for the
// disk. That is the least that any framework must do in order not to repeat a write.
package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/bench/internal/job/plain"
)

func main() { job.Serve(prepare) }

func prepare(_ context.Context, w *job.Work) (job.Run, error) {
	step := plain.Direct
	if os.Args[1] == "sync" {
		file, err := os.OpenFile(filepath.Join(w.Dir, "page"), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return nil, err
		}
		step = syncing(file)
	}
	return func(ctx context.Context, see func(string)) error { return plain.Loop(ctx, w, see, step) }, nil
}

func syncing(file *os.File) plain.Step {
	page := make([]byte, 4096)
	return func(do func() (plain.Message, error)) (plain.Message, error) {
		message, err := do()
		if err != nil {
			return message, err
		}
		if _, err := file.WriteAt(page, 0); err != nil {
			return message, err
		}
		return message, file.Sync()
	}
}
