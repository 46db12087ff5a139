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
	// base is the folder that holds all included files, if one glob includes them.
	base string
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// parseFilter reads one glob or several, such as "*.js,*.ts,!*.test.js", for the files below dir.
// A glob without a slash matches at any depth, and one that starts with ! leaves out files and folders.
// Brackets and braces are also tried as a part of a name, as in app/[sku]/page.tsx.
func parseFilter(text, dir string, exists func(name string) bool) (filter, error) {
	var f filter
	globs := splitGlobs(text)
	if len(globs) > 1 && !strings.Contains(text, "!") {
		globs = append(globs, text) // a file's name may have a comma in it
	}
	var bases []string
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		isName := exists(path.Join(dir, ThroughLastBracket(glob)))
		glob, isFolder := strings.CutSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if isFolder {
			glob += "/**"
		}
		literal := path.Join(globEscaper.Replace(dir), EscapeBrackets(glob))
		glob = path.Join(globEscaper.Replace(dir), glob)
		readings := []string{literal}
		switch {
		case glob == literal || isName:
		case doublestar.ValidatePattern(glob):
			readings = append(readings, glob)
		default:
			return f, fmt.Errorf("the pattern %q has an unclosed bracket or brace", text)
		}
		if negated {
			f.exclude = append(f.exclude, readings...)
		} else {
			f.include = append(f.include, readings...)
			base, _ := doublestar.SplitPattern(readings[len(readings)-1])
			bases = append(bases, base)
		}
	}
	if len(bases) == 1 {
		f.base = bases[0]
	}
	return f, nil
}

var bracketEscaper = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// EscapeBrackets returns a glob in which brackets and braces stand for themselves.
func EscapeBrackets(glob string) string { return bracketEscaper.Replace(glob) }

// ThroughLastBracket returns a glob up to the end of its last name that has a bracket or
// a brace. If a file or folder has that path, the brackets are a part of its name.
func ThroughLastBracket(glob string) string {
	start := max(strings.LastIndexAny(glob, "[]{}"), 0)
	if end := strings.IndexByte(glob[start:], '/'); end >= 0 {
		return glob[:start+end]
	}
	return glob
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
