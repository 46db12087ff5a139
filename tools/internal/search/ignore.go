package search

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const maxIgnoreFile = 1 << 20

type ignoreRule struct {
	dir, pattern                  string
	negated, anchored, onlyFolder bool
}

type ignoreRules []ignoreRule

// Git has no alternatives in braces.
var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// with adds the rules of a file, if it exists, for the paths under dir.
func (rules ignoreRules) with(root *os.Root, file, dir string) ignoreRules {
	if info, err := root.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return rules
	}
	data, _ := root.ReadFile(file) // as in Git, an unreadable file has no rules
	rules = slices.Clip(rules)
	for text := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		text = strings.TrimRight(text, " \r\n")
		if text == "" || text[0] == '#' {
			continue
		}
		if strings.HasSuffix(text, `\`) {
			text += " "
		}
		rule := ignoreRule{dir: dir}
		text, rule.negated = strings.CutPrefix(text, "!")
		text, rule.onlyFolder = strings.CutSuffix(text, "/")
		rule.anchored = strings.Contains(text, "/")
		if strings.HasSuffix(text, "/**") {
			text += "/*" // the contents, not the folder itself
		}
		rule.pattern = literalBraces.Replace(strings.TrimPrefix(text, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) ignore(name string, isFolder bool) bool {
	base := path.Base(name)
	for _, rule := range slices.Backward(rules) {
		subject := base
		if rule.anchored {
			subject = below(rule.dir, name)
		}
		if (isFolder || !rule.onlyFolder) && doublestar.MatchUnvalidated(rule.pattern, subject) {
			return !rule.negated
		}
	}
	return false
}
