// Package search finds files by name and by content inside an os.Root. It
// follows no links, and skips what .gitignore files name.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// Folders that hold a tool's own state: history, and the journal of this very run.
var stateFolders = []string{".git", ".hg", ".svn", ".synth"}

type walker struct {
	root *os.Root
	// pattern, if set, selects files by their paths below start. See [parseFilter].
	pattern, start string
	filter         filter
	// hide, if set, reports whether a file is off limits. Hidden counts those files.
	hide   func(name string) bool
	hidden int
	// matched is set once a file has been visited.
	matched bool
	// visit receives the files of one folder in order, and returns false to stop.
	visit func(dir string, files []fs.DirEntry) bool
	notes []string
}

func (w *walker) run(ctx context.Context) error {
	var err error
	w.filter, err = parseFilter(w.pattern, w.start, w.exists)
	if err != nil {
		return err
	}
	// Starting at the pattern's fixed folder is faster, and reaches into an ignored one.
	if w.filter.base != "" {
		base := w.filter.base
		if info, err := w.root.Stat(base); err == nil && info.IsDir() && !w.passesLink(base) {
			w.start = base
		}
	}
	info, err := w.root.Stat(w.start)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist", w.start)
	case err != nil:
		return err
	case info.Mode().IsRegular():
		w.matched = true
		w.visit(path.Dir(w.start), []fs.DirEntry{fs.FileInfoToDirEntry(info)})
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", w.start)
	}
	rules := ignoreRules{}.with(w.root, ".git/info/exclude", ".")
	if w.start != "." {
		above := "."
		for name := range strings.SplitSeq(w.start, "/") {
			rules = rules.with(w.root, path.Join(above, ".gitignore"), above)
			above = path.Join(above, name)
		}
		if rules.ignore(w.start, true) { // a folder that is asked for by name is searched
			rules = ignoreRules{}
		}
	}
	w.walk(ctx, w.root, w.start, w.start, rules)
	if w.hidden > 0 {
		w.notes = append(w.notes, fmt.Sprintf("Files left out because they hold credentials or the permissions restrict them: %d", w.hidden))
	}
	return ctx.Err()
}

// passesLink reports whether a path goes through a link, which would give its files other names than rules know.
func (w *walker) passesLink(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if info, err := w.root.Lstat(name); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func (w *walker) exists(name string) bool {
	_, err := w.root.Lstat(name)
	return err == nil
}

// walk opens each folder from its parent, as a long path costs a call per name.
func (w *walker) walk(ctx context.Context, parent *os.Root, name, dir string, rules ignoreRules) bool {
	folder, err := parent.OpenRoot(name)
	var entries []fs.DirEntry
	if err == nil {
		defer folder.Close()
		entries, err = fs.ReadDir(folder.FS(), ".")
	}
	if err != nil {
		w.notes = append(w.notes, fmt.Sprintf("%s was skipped: %v", dir, err))
		return true
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		rules = rules.with(folder, ".gitignore", dir)
	}
	var files, folders []fs.DirEntry
	for _, entry := range entries {
		full := path.Join(dir, entry.Name())
		switch {
		case slices.Contains(stateFolders, entry.Name()) || rules.ignore(full, entry.IsDir()) || w.filter.excludes(full):
		case entry.IsDir():
			folders = append(folders, entry)
		case !entry.Type().IsRegular() || !w.filter.includes(full):
		case w.hide != nil && w.hide(full):
			w.hidden++
		default:
			w.matched = true
			files = append(files, entry)
		}
	}
	if ctx.Err() != nil || len(files) > 0 && !w.visit(dir, files) {
		return false
	}
	for _, entry := range folders {
		if !w.walk(ctx, folder, entry.Name(), path.Join(dir, entry.Name()), rules) {
			return false
		}
	}
	return true
}

// Glob lists the files under start that match pattern, newest first. The notes
// name what could not be read. Hide, if not nil, reports whether to leave a file out.
func Glob(ctx context.Context, root *os.Root, start, pattern string, hide func(name string) bool) (names, notes []string, err error) {
	modified := map[string]time.Time{}
	w := walker{root: root, start: start, pattern: pattern, hide: hide, visit: func(dir string, files []fs.DirEntry) bool {
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				name := path.Join(dir, file.Name())
				names, modified[name] = append(names, name), info.ModTime()
			}
		}
		return true
	}}
	err = w.run(ctx)
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(modified[b].Compare(modified[a]), strings.Compare(a, b)) })
	return names, w.notes, err
}
