package tools

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/savefile"
	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/internal/text/tokenfile"
)

// This file says which files are off limits to the built-in tools when no rule names them.

const (
	theStore     = "a part of Synth's store"
	theAgent     = "a part of the running agent's definition"
	stateFolder  = ".synth"
	maxKeyLength = 32 << 10
)

// keyExtensions are those of the files that are examined for a private key. Source code
// is not, since it may hold a key for tests.
var keyExtensions = []string{"", ".pem", ".key", ".json", ".p8", ".asc"}

// offLimits says what a file is, if that keeps it from an access and no rule names it.
// Name is relative to the root unless it lies outside.
func (g *gate) offLimits(how access, name string) string {
	what := g.classify(how, name)
	if what == "" || g.isNamed(how, name) {
		return ""
	}
	return what
}

func (g *gate) classify(how access, name string) string {
	absolute := g.absolute(name)
	holdsIt := func(own string) bool { return within(own, absolute) }
	switch {
	case hasElement(name, stateFolder) || slices.ContainsFunc(g.store, holdsIt):
		return theStore
	case secrets.IsFile(filepath.ToSlash(name)) && !inPythonEnvironment(absolute):
		return "a file of credentials"
	case how&writes != 0 && hasElement(name, ".git"):
		return "a part of Git's own data"
	case how&writes != 0 && slices.ContainsFunc(g.protected, holdsIt):
		return theAgent
	case how == lists:
		return ""
	}
	return secretContent(absolute, slices.Contains(g.protected, absolute))
}

// sameAsOwnFile says what a file is, if it is a hard link to the store or to a protected file.
func (g *gate) sameAsOwnFile(how access, name string) string {
	info, err := os.Stat(g.absolute(name))
	if err != nil || !info.Mode().IsRegular() || savefile.LinkCount(info) < 2 || g.isNamed(how, name) {
		return ""
	}
	isSame := func(own string) bool {
		other, err := os.Stat(own)
		return err == nil && os.SameFile(info, other)
	}
	switch {
	case slices.ContainsFunc(g.store, isSame):
		return theStore
	case how&writes != 0 && slices.ContainsFunc(g.protected, isSame):
		return theAgent
	}
	return ""
}

// isNamed reports whether a rule that allows or asks names a file. A pattern names it
// only by spelling out what is off limits: .env* and .git/hooks/** do, and src/** does not.
func (g *gate) isNamed(how access, name string) bool {
	if how&writes != 0 {
		how = writes
	}
	for i, j := range g.judges {
		for _, r := range slices.Concat(j.roads.rulesOn(how)...) {
			if r.verdict == deny || !slices.ContainsFunc(g.spellingsFor(i, name), r.matchesPath) {
				continue
			}
			stem := strings.TrimPrefix(strings.TrimRight(r.pattern, "*/."), "**/")
			spelled := filepath.Join(g.judgeDirs[i], stem)
			if filepath.IsAbs(expandHome(stem)) {
				spelled = expandHome(stem)
			}
			if followLinks(spelled) == g.absolute(name) || g.classify(how, relativeIfInside(g.dir, spelled)) != "" {
				return true
			}
		}
	}
	return false
}

func offLimitsError(how access, name, what string) error {
	tool := "read_file"
	if how&writes != 0 {
		tool = "write_file"
	}
	rule := tool + "(" + name + ")"
	return fault.New(synth.ErrRejected, "tools", "", "%s is %s, and is off limits unless an allow rule names it, as in permissions: {default: allow, allow: [%q]}", name, what, rule)
}

// secretContent says what a file is, if its content is secret. IsDefinition is set for a
// file that an agent is built from. It must not be given a file of the store: closing a
// file drops the locks that SQLite holds on it in this process.
func secretContent(name string, isDefinition bool) string {
	mayListServers := isDefinition || strings.Contains(strings.ToLower(filepath.Base(name)), "mcp")
	if !mayListServers && !slices.Contains(keyExtensions, strings.ToLower(filepath.Ext(name))) {
		return ""
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxKeyLength {
		return ""
	}
	data, _ := os.ReadFile(name) // a file that cannot be read shows nothing
	switch {
	case slices.Contains(keyExtensions, strings.ToLower(filepath.Ext(name))) && secrets.HasPrivateKey(data):
		return "a private key"
	case (mayListServers || bytes.Contains(data, []byte(`"mcpServers"`))) && tokenfile.Holds(name, data):
		return "a file of settings with a token written out"
	}
	return ""
}

// inPythonEnvironment reports whether a path is or lies in a virtual environment with a name such as .env.
func inPythonEnvironment(name string) bool {
	for dir := name; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if secrets.IsFile(filepath.Base(dir)) && isPythonEnvironment(dir) {
			return !secrets.IsFile(filepath.ToSlash(name[len(dir):]))
		}
	}
	return false
}

// isPythonEnvironment reports whether a folder such as .env was made by venv, virtualenv or Conda.
func isPythonEnvironment(dir string) bool {
	has := func(sign string) bool {
		_, err := os.Stat(filepath.Join(dir, sign))
		return err == nil
	}
	return strings.Contains(filepath.Base(dir), "env") && slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "bin", "lib", "Scripts"}, has)
}

// hasElement reports whether one of a path's names is element, in any letter case.
func hasElement(name, element string) bool {
	for part := range strings.SplitSeq(name, string(filepath.Separator)) {
		if strings.EqualFold(part, element) {
			return true
		}
	}
	return false
}

// within reports whether name is outer or lies below it. Both are absolute and clean.
// Letter case is ignored, as it is by some file systems.
func within(outer, name string) bool {
	outer = strings.TrimSuffix(outer, string(filepath.Separator))
	if len(name) < len(outer) || !strings.EqualFold(name[:len(outer)], outer) {
		return false
	}
	return len(name) == len(outer) || name[len(outer)] == filepath.Separator
}
