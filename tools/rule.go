package tools

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/tools/internal/search"
	"github.com/synth/synth/tools/internal/shellparse"
)

// A subject is what a rule's pattern is compared with.
type subject struct {
	kind subjectKind
	text string
}

type subjectKind int

const (
	anyArgs subjectKind = iota
	aCommand
	aRedirection
	aPath
	aURL
)

func (s subject) String() string {
	if s.kind == anyArgs {
		return "the call"
	}
	return fmt.Sprintf("%.200q", strings.ReplaceAll(s.text, shellparse.Unknown, "…"))
}

// A rule that allows is read narrowly, and one that asks or denies broadly.
type rule struct {
	source  string
	verdict verdict
	tool    *regexp.Regexp
	pattern string
	// The pattern, compiled for each kind of subject.
	text, command, address *regexp.Regexp
	toolLength             int
	// globs are the readings of the pattern as a path. See [rule.placeIn].
	globs []string
}

var ruleForm = regexp.MustCompile(`(?s)^([^\s()]+)\s*(?:\(\s*(\S.*?)\s*\))?$`)

func parseRule(source string, v verdict) (rule, error) {
	m := ruleForm.FindStringSubmatch(strings.TrimSpace(source))
	if m == nil || !utf8.ValidString(source) {
		return rule{}, fault.New(fault.Config, "tools", `Write a tool's name, with an optional pattern in brackets: "refund", "delete_*" or "shell(git status*)".`,
			"the permission rule %q is malformed", source)
	}
	r := rule{source: source, verdict: v, pattern: m[2], toolLength: literalLength(m[1])}
	if strings.Trim(r.pattern, "*") == "" {
		r.pattern = ""
	}
	r.tool = regexp.MustCompile("(?i)^" + wildcard(m[1], ".*") + "$")
	flags := "(?s)"
	if v != allow {
		flags = "(?is)"
	}
	r.text = regexp.MustCompile(flags + "^" + wildcard(r.pattern, ".*") + "$")
	r.command = regexp.MustCompile(flags + "^" + commandExpr(r.pattern, v) + "$")
	r.address = regexp.MustCompile(flags + "^" + addressExpr(r.pattern) + "$")
	return r, nil
}

func wildcard(pattern, star string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, star)
}

func commandExpr(pattern string, v verdict) string {
	const anyArguments = "( .*)?"
	pattern = strings.Join(strings.Fields(pattern), " ")
	if stem, ok := strings.CutSuffix(pattern, " *"); ok {
		return wildcard(stem, ".*") + anyArguments
	}
	if v != allow {
		return wildcard(pattern, ".*") + anyArguments
	}
	// Allowing ls* must not allow lsblk.
	if program := strings.TrimSuffix(pattern, "*"); !strings.ContainsAny(program, " *=") && !strings.HasSuffix(program, "/") {
		return regexp.QuoteMeta(program) + anyArguments
	}
	return wildcard(pattern, ".*")
}

// addressExpr keeps a * in the host from reaching into the path.
func addressExpr(pattern string) string {
	scheme, rest, ok := strings.Cut(pattern, "://")
	if !ok {
		scheme, rest = "*", pattern
	}
	host, tail, ok := strings.Cut(rest, "/")
	if !ok {
		tail = "*"
	}
	return wildcard(strings.ToLower(scheme+"://"+host), "[^/]*") + `(:\d+)?/` + wildcard(tail, ".*")
}

func literalLength(pattern string) int { return len(strings.ReplaceAll(pattern, "*", "")) }

func (r rule) hasPattern() bool { return r.pattern != "" }

func (r rule) String() string { return verdictNames[r.verdict] + ": " + r.source }

func (r rule) outranks(other *rule) bool {
	return cmp.Or(
		cmp.Compare(literalLength(r.pattern), literalLength(other.pattern)),
		cmp.Compare(r.toolLength, other.toolLength),
		cmp.Compare(r.verdict, other.verdict),
	) > 0
}

func (r rule) matches(s subject) bool {
	if !r.hasPattern() {
		return true
	}
	switch s.kind {
	case aCommand:
		return r.command.MatchString(s.text) || r.verdict != allow && r.command.MatchString(withoutFolder(s.text))
	case aRedirection:
		// An unknown part of a path may hold "..".
		return r.text.MatchString(s.text) && (r.verdict != allow || !strings.Contains(s.text, shellparse.Unknown))
	case aPath:
		return r.matchesPath(s.text)
	case aURL:
		return r.address.MatchString(canonicalURL(s.text))
	default:
		return r.text.MatchString(s.text)
	}
}

// placeIn reads the pattern as a path in a root. As in .gitignore, a restriction without a
// slash applies at any depth. Brackets are tried as a part of a name first, and a
// pattern that is absolute or passes a link also stands for the path that it leads to.
func (r *rule) placeIn(root workspace) {
	if !r.hasPattern() {
		return
	}
	pattern := strings.TrimSuffix(filepath.ToSlash(expandHome(r.pattern)), "/")
	written := path.Clean(pattern)
	if !strings.Contains(pattern, "/") && r.verdict != allow {
		written = "**/" + written
	}
	paths := []string{written}
	if path.IsAbs(written) || !filepath.IsLocal(written) || r.verdict != allow {
		paths = append(paths, filepath.ToSlash(root.resolve(pattern)))
	}
	if path.IsAbs(written) && r.verdict != allow {
		paths = append(paths, written[1:]) // .gitignore's way to name the top of the root
	}
	_, missing := os.Lstat(root.join(search.ThroughLastBracket(pattern)))
	for _, glob := range paths {
		if r.verdict != allow {
			glob = strings.ToLower(glob)
		}
		r.globs = append(r.globs, search.EscapeBrackets(glob))
		if missing != nil {
			r.globs = append(r.globs, glob)
		}
	}
	r.globs = slices.Compact(r.globs)
}

// matchesPath reports whether the pattern matches a file, or a folder that it is in.
func (r rule) matchesPath(name string) bool {
	if r.verdict != allow {
		name = strings.ToLower(name)
	}
	for ; ; name = path.Dir(name) {
		if slices.ContainsFunc(r.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			return true
		}
		if parent := path.Dir(name); parent == "." || parent == name {
			return false
		}
	}
}

// mightMatch reports whether the rule could match once the shell has filled in
// the unknown parts of s.
func (r rule) mightMatch(s subject) bool {
	known, _, open := strings.Cut(s.text, shellparse.Unknown)
	if !open {
		return false
	}
	program, _, named := strings.Cut(known, " ")
	switch {
	case s.kind == aRedirection:
		return r.pattern[0] == known[0]
	case s.kind != aCommand:
		return true
	case !named && !strings.Contains(program, "="):
		return true
	}
	fixed, _, _ := strings.Cut(strings.ToLower(r.pattern), "*")
	for _, start := range []string{strings.ToLower(known), strings.ToLower(withoutFolder(known))} {
		if strings.HasPrefix(fixed, start) || strings.Contains(r.pattern, "*") && strings.HasPrefix(start, fixed) {
			return true
		}
	}
	return false
}

// withoutFolder turns "/bin/rm x" into "rm x".
func withoutFolder(command string) string {
	program, _, _ := strings.Cut(command, " ")
	return command[strings.LastIndex(program, "/")+1:]
}

func canonicalURL(raw string) string {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil {
		return raw
	}
	address := u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if u.Port() != "" {
		address += ":" + u.Port()
	}
	address += path.Clean("/" + u.Path)
	if strings.HasSuffix(u.Path, "/") && !strings.HasSuffix(address, "/") {
		address += "/"
	}
	if u.RawQuery != "" {
		address += "?" + u.RawQuery
	}
	return address
}
