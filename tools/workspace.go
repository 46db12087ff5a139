package tools

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A workspace is the folder that the file tools cannot leave. It is opened for
// each call, so a kit needs no closing.
type workspace struct{ dir string }

func (w workspace) abs() (string, error) { return filepath.Abs(cmp.Or(w.dir, ".")) }

// resolve returns name relative to the root, with its links followed. It only
// chooses a spelling: os.Root is what confines.
func (w workspace) resolve(name string) string {
	dir, err := w.abs()
	if err != nil {
		return name
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	name = followLinks(name)
	if rel, err := filepath.Rel(followLinks(dir), name); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}

// followLinks resolves as much of an absolute path as exists.
func followLinks(name string) string {
	rest := ""
	for dir := filepath.Clean(name); ; dir = filepath.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(target, rest)
		}
		if dir == filepath.Dir(dir) {
			return name
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
}

// spellings returns the names under which permissions must know a path.
func (w workspace) spellings(name string) []string {
	names := []string{filepath.ToSlash(w.resolve(name))}
	if !filepath.IsAbs(name) {
		names = append(names, filepath.ToSlash(filepath.Clean(name)))
	}
	return slices.Compact(names)
}

// open returns the root and the name of a path inside it.
func (w workspace) open(name string) (*os.Root, string, error) {
	rel := w.resolve(name)
	if !filepath.IsLocal(rel) {
		return nil, "", fmt.Errorf("%s is outside the working folder; use a path inside it", name)
	}
	root, err := os.OpenRoot(cmp.Or(w.dir, "."))
	if err != nil {
		return nil, "", fmt.Errorf("the working folder cannot be opened: %w", err)
	}
	return root, rel, nil
}

// openRegular refuses devices and pipes, on which a read could wait for ever.
func openRegular(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	info, err := root.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%s: %w; glob finds files by name", name, fs.ErrNotExist)
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; glob lists its files", name)
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := root.Open(name)
	return file, info, err
}

// replaceFile writes a file whole or not at all, and keeps its mode.
func replaceFile(root *os.Root, name, content string) (err error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a broken link or a device; name a regular file", name)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", name)
	}
	mode := fs.FileMode(0o666)
	if info != nil {
		mode = info.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(name), ".synth-"+rand.Text())
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = root.Remove(temp)
		}
	}()
	_, err = io.WriteString(file, content)
	if err == nil && info != nil {
		err = file.Chmod(info.Mode()) // the umask took bits away
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return root.Rename(temp, name)
}
