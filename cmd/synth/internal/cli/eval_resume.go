package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/synth/synth/cmd/synth/internal/watch"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
)

// This file decides whether synth eval goes on with an eval that was interrupted.

// unfinishedEvals is the key-value space that has an unfinishedEval for each command that has yet to end.
const unfinishedEvals = "synth/evals"

type unfinishedEval struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	// Version is that of the target, so that an eval never mixes two.
	Version string `json:"version"`
}

// commandKey is the same whenever the command is.
func (e *evaluation) commandKey(ref targetRef) string {
	dataset, _ := filepath.Abs(e.dataset) // it has been read
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, ref.path, ref.model, cmp.Or(e.agent, e.datasetAgent), e.Labels, dataset)))
}

// versionOf changes when the text of a file that the target is made from does. A new key in .env is no new version.
func versionOf(ctx context.Context, ref targetRef, dataset string) string {
	dataset, _ = filepath.Abs(dataset) // it has been read
	hash := sha256.New()
	for _, file := range watch.Files(sourcesOf(ctx, ref.path)...) {
		if text, err := os.ReadFile(file); err == nil && file != dataset && filepath.Base(file) != ".env" {
			fmt.Fprintf(hash, "%q %x\n", filepath.Base(file), sha256.Sum256(text))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// beginEval gives e the id of the command's interrupted eval. If that cannot go on, it cancels its runs and stores a new id.
func (in *invocation) beginEval(ctx context.Context, e *evaluation, key, version string) error {
	data, err := e.Store.Get(ctx, unfinishedEvals, key)
	if err != nil && !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	var earlier unfinishedEval
	if json.Unmarshal(data, &earlier) == nil {
		switch {
		case e.fresh:
			in.Say(console.Dim, "Starting again. The unfinished runs of the interrupted eval %s are cancelled.", earlier.ID)
		case earlier.Version != version || earlier.Name != e.Name:
			in.Say(console.Yellow, "The target has changed since the eval %s was interrupted, so every case runs again. Its unfinished runs are cancelled.", earlier.ID)
		default:
			e.ID = earlier.ID
			in.Say(console.Dim, "Going on with the interrupted eval %s. --fresh starts again.", e.ID)
			return nil
		}
		if err := (eval.Suite{Name: earlier.Name, ID: earlier.ID, Store: e.Store}).CancelRuns(ctx); err != nil {
			return err
		}
	}
	e.ID = strings.ToLower(rand.Text()[:8])
	return e.Store.Put(ctx, unfinishedEvals, key, strictjson.Must(unfinishedEval{e.Name, e.ID, version}))
}
