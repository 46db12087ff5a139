package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A workspace is the folder that the file tools cannot leave. It is opened for
// each call, so a kit needs no closing.
type workspace struct {
	dir       string
	protected []string
}

func (w workspace) abs() (string, error) { return filepath.Abs(cmp.Or(w.dir, ".")) }

// join returns the absolute path of a name in the root.
func (w workspace) join(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	dir, _ := w.abs() // without a working folder, opening the root fails
	return filepath.Join(dir, name)
}

// real returns the root's absolute path, with its links followed.
func (w workspace) real() string { return followLinks(w.join(".")) }

// resolve returns name relative to the root, with its links followed. It only
// chooses a spelling: os.Root is what confines.
func (w workspace) resolve(name string) string {
	return relativeIfInside(w.real(), followLinks(w.join(name)))
}

// relativeIfInside returns an absolute name from dir, or unchanged if it lies outside.
func relativeIfInside(dir, name string) string {
	if rel, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(rel) {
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

// open returns the root and the name of a path inside it, if the call may reach that path.
func (g *gate) open(how access, given string) (*os.Root, string, error) {
	root, name, err := g.root.open(given)
	if err != nil {
		return nil, "", err
	}
	if err := g.check(how, given); err != nil {
		return nil, "", errors.Join(err, root.Close())
	}
	return root, name, nil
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
