// Package watch says when the files of a target have been saved.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must be quiet: an editor's save is several events.
const settle = 60 * time.Millisecond

// A Watcher follows files, and folders, which stand for their Go files. It watches the
// files' folders, since most editors save by replacing the file.
type Watcher struct {
	// Changed holds one signal, however many saves there have been.
	Changed chan struct{}
	ctx     context.Context
	stop    func()
	files   *fsnotify.Watcher
	work    sync.WaitGroup
	// sources only grows, so a file that a broken version left out is still watched.
	sources sync.Map
}

// New returns a Watcher also beside an error: one that never fires.
func New(ctx context.Context) (w *Watcher, err error) {
	w = &Watcher{Changed: make(chan struct{}, 1)}
	w.ctx, w.stop = context.WithCancel(ctx)
	if w.files, err = fsnotify.NewWatcher(); err == nil {
		w.work.Go(w.listen)
	}
	return w, err
}

// Follow adds sources in the background, as listing a Go package's takes a while.
// One that was saved after it was read, and before it could be watched, counts as changed.
func (w *Watcher) Follow(read time.Time, list func(context.Context) []string) {
	if w.files == nil {
		return
	}
	w.work.Go(func() {
		for _, path := range list(w.ctx) {
			w.add(path, read)
			if linked, err := filepath.EvalSymlinks(path); err == nil {
				w.add(linked, read)
			}
		}
	})
}

func (w *Watcher) add(path string, read time.Time) {
	_, known := w.sources.Swap(path, true)
	folder, files := filesOf(path)
	_ = w.files.Add(folder) // one that is missing has been reported by the load
	if !known && anySavedSince(files, read) {
		w.signal()
	}
}

// filesOf returns the files that a source stands for, and their folder.
func filesOf(path string) (folder string, files []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return filepath.Dir(path), []string{path}
	}
	for _, entry := range entries {
		if isGo(entry.Name()) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return path, files
}

// Files returns the files that the sources stand for.
func Files(sources ...string) (all []string) {
	for _, source := range sources {
		_, files := filesOf(source)
		all = append(all, files...)
	}
	return all
}

func anySavedSince(files []string, read time.Time) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && info.ModTime().After(read)
	})
}

func isGo(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.'
}

func (w *Watcher) signal() {
	select {
	case w.Changed <- struct{}{}:
	default:
	}
}

func (w *Watcher) matters(path string) bool {
	_, listed := w.sources.Load(path)
	_, inPackage := w.sources.Load(filepath.Dir(path))
	return listed || inPackage && isGo(filepath.Base(path))
}

func (w *Watcher) listen() {
	defer w.files.Close()
	var quiet <-chan time.Time
	for {
		select {
		case <-w.ctx.Done():
			return
		case ev := <-w.files.Events:
			if ev.Op != fsnotify.Chmod && w.matters(ev.Name) {
				quiet = time.After(settle)
			}
		case <-w.files.Errors: // events were lost
			quiet = time.After(settle)
		case <-quiet:
			w.signal()
		}
	}
}

// Close stops watching.
func (w *Watcher) Close() {
	w.stop()
	w.work.Wait()
}

// SavedSince looks at the sources themselves, and so also finds a save that Changed has yet to report.
func (w *Watcher) SavedSince(read time.Time) bool {
	for path := range w.sources.Range {
		if SavedSince(read, path.(string)) {
			return true
		}
	}
	return false
}

// SavedSince reports whether any of the sources was saved after they were read.
func SavedSince(read time.Time, sources ...string) bool {
	return slices.ContainsFunc(sources, func(path string) bool {
		_, files := filesOf(path)
		return anySavedSince(files, read)
	})
}
