// A loop on net/http and encoding/json alone, with no validation, events or journal.
package main

import (
	"context"

	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/bench/internal/job/plain"
)

func main() {
	job.Serve(func(_ context.Context, w *job.Work) (job.Run, error) {
		return func(ctx context.Context, see func(string)) error { return plain.Loop(ctx, w, see, plain.Direct) }, nil
	})
}
