package search

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A filter selects files by their paths.
type filter struct {
	// include and exclude hold globs for whole paths from the root.
	include, exclude []string
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// parseFilter reads one glob or several, such as "*.js,*.ts,!*.test.js", for the files below dir.
// A glob without a slash matches at any depth, and one that starts with ! leaves out files and folders.
func parseFilter(text, dir string) (filter, error) {
	var f filter
	globs := splitGlobs(text)
	if len(globs) > 1 && !strings.Contains(text, "!") {
		globs = append(globs, text) // a file's name may have a comma in it
	}
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		glob, isFolder := strings.CutSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if isFolder {
			glob += "/**"
		}
		glob = path.Join(globEscaper.Replace(dir), glob)
		if !doublestar.ValidatePattern(glob) {
			return f, fmt.Errorf("the pattern %q has an unclosed bracket or brace", text)
		}
		if negated {
			f.exclude = append(f.exclude, glob)
		} else {
			f.include = append(f.include, glob)
		}
	}
	return f, nil
}

// splitGlobs splits text at each comma, semicolon or bar outside brackets, and at a
// space as in "*.js *.ts" or "*.js !a.js". Any other space is a part of a name.
func splitGlobs(text string) []string {
	var globs []string
	add := func(glob string) {
		if glob = strings.TrimSpace(glob); glob != "" {
			globs = append(globs, glob)
		}
	}
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch {
		case rest[0] == '\\':
			i++
		case strings.IndexByte("{[(", rest[0]) >= 0:
			depth++
		case strings.IndexByte("}])", rest[0]) >= 0:
			depth--
		case depth > 0:
		case strings.IndexByte(",;|", rest[0]) >= 0,
			strings.HasPrefix(rest, " !"),
			strings.HasPrefix(rest, " *") && strings.Contains(text[start:i], "*"):
			add(text[start:i])
			start = i + 1
		}
	}
	add(text[start:])
	return globs
}

func (f filter) includes(name string) bool {
	return f.include == nil || matchesAny(f.include, name)
}

func (f filter) excludes(name string) bool { return matchesAny(f.exclude, name) }

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
