package synthtest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/view/runfile"
)

// Record saves a run's journal as a readable file, for a [Recording].
func Record(path string, res *synth.Result) error {
	if res == nil || res.Journal == nil {
		return errors.New("synthtest: only the Result of a top-level run can be recorded")
	}
	data, err := runfile.Encode(runfile.File{RunID: res.RunID, Records: res.Journal, History: res.History})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// A Recording is a run in a file, written by [Record] or `synth runs export`.
type Recording struct {
	Path string
	// Input is the recorded input if nil.
	Input any
	// LiveTools runs tools and steps, rather than giving their recorded results.
	LiveTools bool
}

// Run runs r without calling a model, and returns what [synth.Run] does. If r asks
// for anything other than what was recorded, the test fails with the difference.
//
// With SYNTH_RECORD=1 in the environment it runs r for real and writes the file.
func (rec Recording) Run(t testing.TB, r synth.Runner, opts ...synth.Option) (*synth.Result, error) {
	t.Helper()
	if os.Getenv("SYNTH_RECORD") == "1" {
		return rec.record(t, r, opts)
	}
	file := rec.read(t)
	replay := synth.WithReplay(synth.Replay{Journal: file.Journal(), LiveTools: rec.LiveTools})
	res, err := synth.Run(t.Context(), r, rec.Input, append([]synth.Option{replay}, opts...)...)
	if errors.Is(err, synth.ErrDiverged) {
		t.Fatalf("%s: %v\nIf the change is meant, record again with SYNTH_RECORD=1.", rec.Path, err)
	}
	return res, err
}

func (rec Recording) record(t testing.TB, r synth.Runner, opts []synth.Option) (*synth.Result, error) {
	t.Helper()
	if rec.Input == nil {
		input, err := rec.read(t).Input()
		if err != nil {
			t.Fatalf("%s: %v", rec.Path, err)
		}
		rec.Input = input
	}
	res, err := synth.Run(t.Context(), r, rec.Input, opts...)
	if saveErr := Record(rec.Path, res); saveErr != nil {
		t.Fatalf("recording %s: %v", rec.Path, errors.Join(err, saveErr))
	}
	return res, err
}

func (rec Recording) read(t testing.TB) runfile.File {
	t.Helper()
	data, err := os.ReadFile(rec.Path)
	if err != nil {
		t.Fatalf("%v\nTo record it, give the Recording an Input and run the test with SYNTH_RECORD=1.", err)
	}
	file, err := runfile.Decode(data)
	if err != nil {
		t.Fatalf("%s: %v", rec.Path, err)
	}
	return file
}
