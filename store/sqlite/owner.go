package sqlite

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/synth/synth/store/internal/storage"
)

// An owner is one open store. It is alive while it holds the lock on the file
// of its name, which the operating system frees however the process ends.
type owner struct {
	dir, name string

	mu     sync.Mutex
	lock   *flock.Flock
	closed bool
}

func newOwner(dir string) *owner { return &owner{dir: dir, name: rand.Text()[:16]} }

// hold takes the lock, and takes it anew if its file was removed.
func (o *owner) hold() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return storage.ErrClosed
	}
	path := filepath.Join(o.dir, o.name)
	if o.lock != nil {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		o.lock.Close()
		o.lock = nil
	}
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return err
	}
	// Taking turns keeps a sweep from removing a file that is not locked yet.
	turn := flock.New(filepath.Join(o.dir, "sweep.lock"))
	if err := turn.Lock(); err != nil {
		return err
	}
	defer turn.Close()
	o.sweep()
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return err
	}
	o.lock = lock
	return nil
}

// sweep removes the files of dead owners.
func (o *owner) sweep() {
	files, _ := os.ReadDir(o.dir)
	for _, f := range files {
		if f.Name() != reserveName && !strings.HasSuffix(f.Name(), ".lock") && !o.alive(f.Name()) {
			_ = os.Remove(filepath.Join(o.dir, f.Name()))
		}
	}
}

// alive reports whether an owner lives. When that cannot be told, it does.
func (o *owner) alive(name string) bool {
	if name == o.name {
		return true
	}
	probe := flock.New(filepath.Join(o.dir, filepath.Base(name)), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// close gives up the lock, and reports whether it was ever taken.
func (o *owner) close() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	if o.lock == nil {
		return false
	}
	o.lock.Close()
	_ = os.Remove(o.lock.Path())
	return true
}
