// The hand-written loop as a DBOS workflow on SQLite, in which each request and each tool call is a step.
package main

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"

	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/bench/internal/job/plain"
)

func main() { job.Serve(prepare) }

// engine is the last job's.
var engine dbos.Context

func prepare(ctx context.Context, w *job.Work) (_ job.Run, err error) {
	if engine != nil {
		if err := dbos.Shutdown(engine, 5*time.Second); err != nil {
			return nil, err
		}
	}
	config := dbos.Config{AppName: "bench", DatabaseURL: "sqlite:" + filepath.Join(w.Dir, "runs.db"), Logger: slog.New(slog.DiscardHandler)}
	if engine, err = dbos.NewContext(ctx, config); err != nil {
		return nil, err
	}
	var see func(string) // a workflow's input must be stored, and runs take turns
	workflow := func(ctx dbos.Context, _ string) (string, error) {
		return "", plain.Loop(ctx, w, see, func(do func() (plain.Message, error)) (plain.Message, error) {
			return dbos.RunAsStep(ctx, func(context.Context) (plain.Message, error) { return do() }, dbos.WithStepName("step"))
		})
	}
	dbos.RegisterWorkflow(engine, workflow)
	return func(_ context.Context, watcher func(string)) error {
		see = watcher
		handle, err := dbos.RunWorkflow(engine, workflow, job.Prompt)
		if err == nil {
			_, err = handle.GetResult()
		}
		return err
	}, dbos.Launch(engine)
}
