package tools

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synth/synth/tools/internal/shellparse"
)

// An access is what a call does with a file.
type access int

const (
	lists access = 1 << iota
	reads
	writes
)

// A use is a file that a shell line names.
type use struct {
	// path is absolute, or relative to the folder in which the line starts.
	path   string
	access access
	// deep is set if the command goes through everything in a folder.
	deep bool
	// filter, if set, says which files in that folder it uses.
	filter *shellparse.Filter
}

const (
	// maxFolders bounds the folders that one line is followed into.
	maxFolders = 16
	// maxGlobDepth is the most folders deep that a glob is expanded.
	maxGlobDepth = 4
)

// uses returns the files that the parts of a line name, with their globs expanded.
// A cd may fail, so a path after one is taken from each folder that the line has been in.
func (w workspace) uses(parts []shellparse.Part) []use {
	var found []use
	folders := []string{"."}
	for _, part := range parts {
		var how access
		switch part.Kind {
		case shellparse.Opens, shellparse.Reads:
			how = reads
		case shellparse.Changes, shellparse.Writes:
			how = writes
		case shellparse.Enters:
		default:
			continue
		}
		if strings.Contains(part.Text, shellparse.Unknown) {
			continue
		}
		for _, folder := range folders {
			for _, name := range w.expand(folder, part) {
				if part.Kind != shellparse.Enters {
					found = append(found, use{name, how, part.Deep, part.Filter})
				} else if len(folders) < maxFolders {
					folders = append(folders, name)
				}
			}
		}
	}
	return found
}

// expand returns the paths that an operand stands for in a folder. The first is the
// operand itself, which is what Bash passes on when a glob matches nothing.
func (w workspace) expand(folder string, operand shellparse.Part) []string {
	pattern := expandHome(operand.Text)
	if filepath.IsAbs(pattern) {
		folder = ""
	}
	names := []string{filepath.Join(folder, pattern)}
	if !operand.Glob {
		return names
	}
	base, rest := doublestar.SplitPattern(strings.ReplaceAll(pattern, "**", "*"))
	if strings.Count(rest, "/") >= maxGlobDepth {
		return names
	}
	base = filepath.Join(folder, base)
	matches, _ := doublestar.Glob(os.DirFS(w.join(base)), rest) // a malformed glob matches nothing
	wantsHidden := strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.") || strings.Contains(rest, "{")
	for _, match := range matches {
		if wantsHidden || !strings.Contains("/"+match, "/.") {
			names = append(names, filepath.Join(base, match))
		}
	}
	return names
}

// expandHome replaces a leading ~ with the home folder.
func expandHome(name string) string {
	if name != "~" && !strings.HasPrefix(name, "~/") {
		return name
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return name
	}
	return home + name[1:]
}
