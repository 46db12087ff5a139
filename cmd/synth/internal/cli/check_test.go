package cli

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/store/sqlite"
)

// BenchmarkRunsCheck times the command on 1,000 runs in SQLite, each asleep after five writes and five reads.
func BenchmarkRunsCheck(b *testing.B) {
	b.Chdir(b.TempDir())
	if err := os.WriteFile("agent.yaml", []byte("model: test\ntools: [write_file, read_file, sleep]"), 0o600); err != nil {
		b.Fatal(err)
	}
	file, err := agentfile.Load(b.Context(), "agent.yaml", agentfile.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	db, err := sqlite.Open(b.Context(), "runs.db")
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	calls := strings.Repeat(`{"tool":"write_file","input":{"path":"a","content":"a"}},{"tool":"read_file","input":{"path":"a"}},`, 5)
	for range 1000 {
		_, err := synth.Run(b.Context(), file.Runner, "["+calls+`{"tool":"sleep","input":{"seconds":86400}}]`, synth.WithStore(db))
		if !errors.Is(err, synth.ErrPaused) {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		var out bytes.Buffer
		status := execute(b.Context(), &console.Console{Out: &out, Err: &out}, []string{"runs", "check", "agent.yaml", "--store", "runs.db"})
		if status != 0 || !strings.Contains(out.String(), "checked: 1000.") {
			b.Fatalf("exit status %d: %s", status, &out)
		}
	}
}
