package scaffold

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// optional are the files that a project works without, and that a new repository often has.
var optional = []string{"README.md", ".gitignore", ".env.template", ".dockerignore"}

// Clashes returns the paths at which dir has something else: those that the
// project can do without, and those that it cannot.
func (f Files) Clashes(dir string) (minor, major []string) {
	for _, path := range f.Paths() {
		full := filepath.Join(dir, path)
		if _, err := os.Lstat(full); os.IsNotExist(err) {
			continue
		}
		switch there, _ := os.ReadFile(full); {
		case bytes.Equal(there, f[path]):
		case slices.Contains(optional, path):
			minor = append(minor, path)
		default:
			major = append(major, path)
		}
	}
	return minor, major
}

// Write writes every file under dir, in place of any that is there. It follows no link out of dir.
func (f Files) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range f.Paths() {
		mode := os.FileMode(0o644)
		if strings.HasSuffix(path, ".sh") {
			mode = 0o755
		}
		if err := cmp.Or(root.MkdirAll(filepath.Dir(path), 0o755), root.WriteFile(path, f[path], mode)); err != nil {
			return err
		}
	}
	return nil
}
