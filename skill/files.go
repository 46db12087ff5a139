package skill

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/internal/text/tokenfile"
	"github.com/synth/synth/internal/text/utf8text"
)

const (
	maxListed = 200
	// maxVisited ends a listing whose links form a loop.
	maxVisited = 10 * maxListed
)

var errLeaves = errors.New("is a link that leads out of the skills' folder, or to a hidden file")

// A linkedFolder is a skill's folder on disk. It follows a link only into the skill
// itself or into one of the shared folders, so that a skill from a stranger cannot
// show the model the user's other files. It needs no closing.
type linkedFolder struct {
	dir    string
	shared []string
}

// newLinkedFolder returns the folder of a skill that was found in or below loaded.
func newLinkedFolder(dir, file, loaded string) linkedFolder {
	folder := linkedFolder{dir: realPath(dir), shared: []string{realPath(loaded)}}
	// Some installers link each of a skill's files to its original.
	if original := realPath(filepath.Join(dir, file)); strings.EqualFold(filepath.Base(original), skillFile) {
		folder.shared = append(folder.shared, filepath.Dir(original))
	}
	return folder
}

// realPath returns name with its links resolved, or unchanged if it does not exist.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func (f linkedFolder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	target, err := filepath.EvalSymlinks(filepath.Join(f.dir, name))
	if err != nil {
		return nil, err
	}
	if inner, ok := below(f.dir, target); ok && !isPrivate(inner) {
		return os.OpenInRoot(f.dir, inner)
	}
	for _, dir := range f.shared {
		if inner, ok := below(dir, target); ok && !isPrivate(inner) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(inner), "/"), isClutter) {
			return os.OpenInRoot(dir, inner)
		}
	}
	return nil, errLeaves
}

func below(dir, name string) (string, bool) {
	inner, err := filepath.Rel(dir, name)
	return inner, err == nil && filepath.IsLocal(inner)
}

func (s *Skill) fileNames() []string {
	names, _ := s.listFiles()
	return names
}

// listFiles returns the files that the model can read, and the links that it cannot follow.
func (s *Skill) listFiles() (names, leaving []string) {
	if s.Files == nil {
		return nil, nil
	}
	visited := 0
	var walk func(dir string)
	walk = func(dir string) {
		entries, _ := fs.ReadDir(s.Files, dir) // a folder that cannot be read has nothing to offer
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			visited++
			if isClutter(entry.Name()) || isPrivate(name) || strings.EqualFold(name, skillFile) || len(names) > maxListed || visited > maxVisited {
				continue
			}
			mode := entry.Type()
			if mode&fs.ModeSymlink != 0 {
				info, err := fs.Stat(s.Files, name)
				if errors.Is(err, errLeaves) {
					leaving = append(leaving, name)
				}
				if err != nil {
					continue
				}
				mode = info.Mode()
			}
			if mode.IsDir() {
				walk(name)
			} else if mode.IsRegular() {
				names = append(names, name)
			}
		}
	}
	walk(".")
	if len(names) > maxListed || visited > maxVisited {
		names = append(names[:min(len(names), maxListed)], "(and more)")
	}
	return names, leaving
}

// isPrivate reports whether a path holds credentials, or passes through a hidden file or
// folder. A template such as .env.example is not private.
func isPrivate(name string) bool {
	name = filepath.ToSlash(name)
	if secrets.IsFile(name) {
		return true
	}
	isTemplate := strings.HasPrefix(path.Base(name), ".env.")
	return name != "." && !isTemplate && strings.Contains("/"+name, "/.")
}

func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__"
}

// checkRules returns an error if the permissions restrict reading one of the skill's files.
// A ruling that is the same for any file is about a tool, and does not count.
func (s *Skill) checkRules(ctx context.Context, name string) error {
	if s.Dir == "" {
		return nil
	}
	dir, _ := filepath.Abs(s.Dir) // without a working folder the file cannot be read
	for _, tool := range []string{loadTool, "read_file"} {
		rulingOn := func(path string) synth.Ruling {
			return synth.RulingOn(ctx, synth.ToolCall{Name: tool, Args: strictjson.Must(map[string]string{"path": path})})
		}
		ruling, usual := rulingOn(filepath.Join(dir, name)), rulingOn("file")
		switch {
		case usual.Deny:
		case ruling.Deny:
			return fault.New(synth.ErrRejected, "permissions", "", "permission denied for %s: %s", name, ruling.Reason)
		case ruling.Ask && !usual.Ask:
			return fault.New(synth.ErrRejected, "permissions", "", "%s needs a person's approval (%s); read it with read_file", name, ruling.Reason)
		}
	}
	return nil
}

func (s *Skill) readFile(name string) (string, error) {
	if s.Files == nil {
		return "", errors.New("the skill has no files")
	}
	if fs.ValidPath(name) && isPrivate(name) {
		return "", fmt.Errorf("%s is hidden or holds credentials, so it cannot be read", name)
	}
	info, err := fs.Stat(s.Files, name)
	if errors.Is(err, errLeaves) {
		return "", fmt.Errorf("%s %w, so it cannot be read", name, errLeaves)
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("the skill has no file %s; it has: %s", name, strings.Join(s.fileNames(), ", "))
	}
	if info.Size() > maxFile {
		return "", fmt.Errorf("%s is over 4 MB, which is too large to read", name)
	}
	data, err := fs.ReadFile(s.Files, name)
	if err != nil {
		return "", err
	}
	text := utf8text.Bytes(data)
	if secrets.HasPrivateKey(text) {
		return "", fmt.Errorf("%s holds a private key, so it cannot be read", name)
	}
	if tokenfile.Holds(name, text) && strings.Contains(strings.ToLower(name+string(text)), "mcp") {
		return "", fmt.Errorf("%s holds a server's token, so it cannot be read", name)
	}
	if !utf8.Valid(text) {
		return fmt.Sprintf("%s is not UTF-8 text (%d bytes).", name, len(data)), nil
	}
	return string(text), nil
}
