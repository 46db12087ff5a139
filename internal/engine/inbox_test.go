package engine_test

import (
	"errors"
	"testing"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// Whoever holds a run for a moment, for example to add a note, may take its posts.
func TestAnOwnerThatDoesNotDriveLeavesAWokenRunQueued(t *testing.T) {
	store := journal.NewMemory()
	err := drive(t, store, func(s *engine.Scope) error {
		_, err := receive(s, "wait", "go", 0)
		return err
	})
	if !errors.Is(err, fault.Paused) {
		t.Fatal(err)
	}
	run, err := engine.Claim(t.Context(), engine.Config{Store: store, ID: "r", Owner: bareOwner{}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = engine.Post(t.Context(), store, "r", &record.Message{Name: "go", Body: []byte("{}")})
	err = errors.Join(err, run.TakePosts(), run.Flush(true))
	run.Close()
	if head, headErr := store.Head(t.Context(), "r"); head.Status != journal.Queued || errors.Join(err, headErr) != nil {
		t.Errorf("the run is %s: %v", head.Status, errors.Join(err, headErr))
	}
}
