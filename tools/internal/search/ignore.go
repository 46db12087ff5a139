package search

import (
	"os"
	"slices"

	"github.com/git-pkgs/gitignore"
)

const maxIgnoreFile = 1 << 20

// ignoreRules holds the ignore files that apply in one folder. The zero value ignores nothing.
type ignoreRules struct {
	files   []ignoreFile
	matcher *gitignore.Matcher
}

type ignoreFile struct {
	dir  string // empty for the root
	text []byte
}

// with adds the rules of a file, if it exists, for the paths under dir. It makes a new
// matcher, so that a folder's rules cost its siblings nothing.
func (rules ignoreRules) with(root *os.Root, file, dir string) ignoreRules {
	if info, err := root.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return rules
	}
	if dir == "." {
		dir = ""
	}
	text, _ := root.ReadFile(file) // as in Git, an unreadable file has no rules
	rules.files = append(slices.Clip(rules.files), ignoreFile{dir, text})
	rules.matcher = gitignore.New("")
	for _, file := range rules.files {
		rules.matcher.AddPatterns(file.text, file.dir)
	}
	return rules
}

func (rules ignoreRules) ignore(name string, isFolder bool) bool {
	return rules.matcher != nil && rules.matcher.MatchPath(name, isFolder)
}
