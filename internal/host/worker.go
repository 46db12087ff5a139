package host

import (
	"context"
	"errors"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A worker keeps records that its store fails to take for storePatience, and offers them
// again after pauses that double between these bounds.
const (
	storePatience      = time.Hour
	shortestStorePause = 50 * time.Millisecond
	longestStorePause  = 5 * time.Second
)

// AsWorker returns the context and the options of a run that a worker drives until ctx ends.
// While the store is full or down such a run holds on to its records, since a write whose
// result was dropped would be in doubt.
func AsWorker(ctx context.Context, store journal.Store, worker synth.Worker) (context.Context, []synth.Option) {
	patient := journal.WithAbilities(patientStore{store}, journal.AbilitiesOf(store))
	return context.WithValue(ctx, workerStop{}, ctx.Done()), []synth.Option{synth.WithWorker(worker), synth.WithStore(patient)}
}

// workerStop is the context key of the channel that is closed when a worker stops driving its run.
type workerStop struct{}

// A patientStore repeats a worker's appends that fail with [journal.ErrStore], until the worker stops.
// It holds nothing of one run, so that runs get equal stores and share what is cached of them.
type patientStore struct{ journal.Store }

func (s patientStore) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	writer, err := s.Store.Claim(ctx, id, notify)
	stop, ofWorker := ctx.Value(workerStop{}).(<-chan struct{})
	if err != nil || !ofWorker {
		return writer, err
	}
	return patientWriter{writer, stop}, nil
}

type patientWriter struct {
	journal.Writer
	stop <-chan struct{}
}

func (w patientWriter) Append(ctx context.Context, batch journal.Batch) error {
	began := time.Now()
	for pause := shortestStorePause; ; pause = min(2*pause, longestStorePause) {
		err := w.Writer.Append(ctx, batch)
		if !errors.Is(err, journal.ErrStore) || time.Since(began) > storePatience {
			return err
		}
		select {
		case <-w.stop:
			return err
		case <-time.After(pause):
		}
		ctx = context.WithoutCancel(ctx) // the caller's deadline was for one try
	}
}
