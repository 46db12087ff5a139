// Synth, with validation, events and the journal on. With the argument "sqlite" the journal is in a file,
// and with "sqlite-write" the tool is also a write, as tools are by default.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/anthropic"
	"github.com/synth/synth/provider/openai"
	"github.com/synth/synth/store/sqlite"
)

func main() { job.Serve(prepare) }

// db is opened for the first job.
var db journal.Store

func prepare(ctx context.Context, w *job.Work) (job.Run, error) {
	mode, effect := os.Args[1], synth.Read
	if mode == "sqlite-write" {
		effect = synth.Write
	}
	add := synth.NewTool(job.ToolName, job.ToolDescription, func(_ context.Context, args job.Args) (string, error) { return w.Add(args), nil }, effect)
	agent := &synth.Agent{Model: model(w), Instructions: job.Instructions, Tools: []synth.Tool{add}, Limits: synth.Limits{MaxTurns: job.MaxTurns}}
	var options []synth.Option
	if strings.HasPrefix(mode, "sqlite") {
		if db == nil {
			var err error
			if db, err = sqlite.Open(ctx, filepath.Join(w.Dir, "runs.db")); err != nil {
				return nil, err
			}
		}
		options = append(options, synth.WithStore(db))
	}
	if w.Resume {
		return resuming(w, agent, options), nil
	}
	return func(ctx context.Context, see func(string)) error {
		for ev, err := range agent.Stream(ctx, job.Prompt, options...) {
			if err != nil {
				return err
			}
			if ev.Type == synth.EventText {
				see(ev.Text)
			}
		}
		return nil
	}, nil
}

func model(w *job.Work) llm.Model {
	switch w.API {
	case "anthropic":
		return anthropic.Config{BaseURL: w.URL, APIKey: "none"}.Model(w.Model)
	case "responses":
		return openai.Config{BaseURL: w.URL + "/v1", APIKey: "none"}.Model(w.Model)
	}
	return openai.Config{BaseURL: w.URL + "/v1", APIKey: "none"}.Chat(w.Model)
}

// resuming stops a run at its limit on turns, and times the resume to the run's end:
// reading and replaying the journal, one more request, and the last commit.
func resuming(w *job.Work, agent *synth.Agent, options []synth.Option) job.Run {
	return func(ctx context.Context, see func(string)) error {
		limited := *agent
		if _, err := fmt.Sscanf(w.Model, "tools-%d", &limited.Limits.MaxTurns); err != nil {
			return err
		}
		stopped, err := limited.Run(ctx, job.Prompt, options...)
		if !errors.Is(err, synth.ErrLimit) {
			return fmt.Errorf("the run did not stop at its limit: %w", err)
		}
		began := time.Now()
		res, err := synth.Resume(ctx, agent, stopped.RunID, options...)
		if w.Resumed += time.Since(began); err == nil {
			see(res.Text)
		}
		return err
	}
}
