package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/chat"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// This file deletes runs and threads together with the copies that the command keeps beside the store.

func historyPath() string { return filepath.Join(filepath.Dir(console.FindStore()), "history") }

func timelinePath(runID string) string {
	return filepath.Join(filepath.Dir(console.FindStore()), "traces", fileName(runID)+".html")
}

// deleteLog deletes a log and, if it is a run, the timeline that `synth trace` saved of it.
func deleteLog(ctx context.Context, db journal.Store, id string) error {
	if err := synth.Upgrade(ctx, db); err != nil { // the ledger must have a run before it goes
		return err
	}
	if err := db.Delete(ctx, id); err != nil {
		return err
	}
	if err := os.Remove(timelinePath(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// withTimelines is a view of a store that deletes with deleteLog.
type withTimelines struct{ journal.Store }

func (s withTimelines) Delete(ctx context.Context, id string) error {
	return deleteLog(ctx, s.Store, id)
}

// withLocalCopies is withTimelines, and also forgets what was typed into a thread in `synth dev`.
type withLocalCopies struct{ journal.Store }

func (s withLocalCopies) Delete(ctx context.Context, id string) error {
	if err := deleteLog(ctx, s.Store, id); err != nil {
		return err
	}
	thread, isThread := strings.CutPrefix(id, conversation.ThreadPrefix)
	if !isThread {
		return nil
	}
	historyMu.Lock()
	defer historyMu.Unlock()
	return chat.ForgetThread(historyPath(), thread, nil)
}

// historyMu guards the history file, since an erasure deletes many threads at once.
var historyMu sync.Mutex

// deleteThread deletes a thread, its runs' timelines, and what was typed into it in `synth dev`.
func deleteThread(ctx context.Context, db journal.Store, id string) error {
	threads := memory.Threads{Store: journal.WithAbilities(withTimelines{db}, journal.AbilitiesOf(db))}
	said := map[string]bool{}
	if thread, err := threads.Get(ctx, id); err == nil { // one that cannot be read can still be deleted
		for _, message := range thread.Messages {
			said[message.Text()] = true
		}
	}
	err := threads.Delete(ctx, id)
	if err != nil && !errors.Is(err, synth.ErrNotFound) {
		return err
	}
	return errors.Join(err, chat.ForgetThread(historyPath(), id, said))
}
