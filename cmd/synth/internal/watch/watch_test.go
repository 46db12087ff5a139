package watch

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASaveBeforeTheWatchBeganIsNotMissed(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "agent.go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for read, want := range map[time.Duration]int{-time.Hour: 1, time.Hour: 0} {
		w, err := New(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		w.Follow(time.Now().Add(read), func(context.Context) []string { return []string{dir} })
		if w.Close(); len(w.Changed) != want {
			t.Errorf("read at %v: %d signals", read, len(w.Changed))
		}
	}
}
