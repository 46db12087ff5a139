// The hand-written loop as a DBOS workflow on SQLite, in which each request and each tool call is a step.
package main

import (
	"context"
	"log/slog"
	"path/filepath"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"

	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/bench/internal/job/plain"
)

func main() { job.Serve(prepare) }

// The engine is launched for the first job. A workflow's input must be stored, so the
// present job and watcher are variables, and runs take turns.
var (
	engine dbos.Context
	work   *job.Work
	see    func(string)
)

func workflow(ctx dbos.Context, _ string) (string, error) {
	return "", plain.Loop(ctx, work, see, func(do func() (plain.Message, error)) (plain.Message, error) {
		return dbos.RunAsStep(ctx, func(context.Context) (plain.Message, error) { return do() }, dbos.WithStepName("step"))
	})
}

func run(_ context.Context, watcher func(string)) error {
	see = watcher
	handle, err := dbos.RunWorkflow(engine, workflow, job.Prompt)
	if err == nil {
		_, err = handle.GetResult()
	}
	return err
}

func prepare(ctx context.Context, w *job.Work) (_ job.Run, err error) {
	work = w
	if engine != nil {
		return run, nil
	}
	config := dbos.Config{AppName: "bench", DatabaseURL: "sqlite:" + filepath.Join(w.Dir, "runs.db"), Logger: slog.New(slog.DiscardHandler)}
	if engine, err = dbos.NewContext(ctx, config); err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(engine, workflow)
	return run, dbos.Launch(engine)
}
