package bundle

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/internal/text/secrets"
)

// This file finds the files that are private, though their names do not say so.

const maxSettingsFile = 1 << 20

// exportStart matches the beginnings of exported runs, threads, spans and reports.
var exportStart = regexp.MustCompile(`^\s*\{\s*"(synth_run|resourceSpans)"\s*:` +
	`|^\s*\{\s*"id":\s*".*",\s*"title":\s*".*",\s*"created":\s*".*",\s*"updated":` +
	`|^\s*\{\s*"name":\s*".*",\s*"id":\s*".*",\s*"score":` +
	`|^<!doctype html>(?s:.*)content="default-src 'none'; style-src 'unsafe-inline'">\s*<title>`)

// privateContent says why a file's content keeps it out of a bundle, or returns "".
func privateContent(name string, data []byte) string {
	switch {
	case secrets.HasPrivateKey(data):
		return "private key"
	case exportStart.Match(data[:min(len(data), 2048)]) || IsArchive(data) || isStore(data):
		return "written by Synth"
	case len(data) > maxSettingsFile || !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name))):
		return ""
	}
	var document yaml.Node
	if yaml.Unmarshal(data, &document) == nil && holdsToken(&document, false) {
		return "holds a token"
	}
	return ""
}

// isStore reports whether data is a SQLite store, by its application id, or any SQLite write-ahead log.
func isStore(data []byte) bool {
	const idOffset = 68
	isDatabase := bytes.HasPrefix(data, []byte("SQLite format 3\x00")) && bytes.HasPrefix(data[min(len(data), idOffset):], []byte("SYNH"))
	return isDatabase || bytes.HasPrefix(data, []byte("\x37\x7f\x06"))
}

// IsArchive reports whether data, which may be cut short, is the beginning of a bundle.
func IsArchive(data []byte) bool {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return false
	}
	firstName := make([]byte, len(ManifestName))
	_, err = io.ReadFull(unzipped, firstName)
	return err == nil && string(firstName) == ManifestName
}

// serverKeys hold the settings of MCP servers, and the variables and headers of any program.
var serverKeys = []string{"mcpservers", "servers", "mcp", "env", "headers"}

// holdsToken reports whether a secret is written out in a server's settings, where
// a reference to a variable belongs. InServer is set within such settings.
func holdsToken(node *yaml.Node, inServer bool) bool {
	if inServer && node.Kind == yaml.ScalarNode {
		return textHoldsToken(node.Value)
	}
	for i, child := range node.Content {
		// A value follows its key in a mapping, and its flag in a list of arguments.
		label := ""
		if i > 0 && (node.Kind == yaml.MappingNode && i%2 == 1 || strings.HasPrefix(node.Content[i-1].Value, "--")) {
			label = node.Content[i-1].Value
		}
		if inServer && isToken(label, child.Value) || holdsToken(child, inServer || slices.Contains(serverKeys, strings.ToLower(label))) {
			return true
		}
	}
	return false
}

// textHoldsToken looks into an address, and into an argument such as --token=X or "Authorization: X".
func textHoldsToken(text string) bool {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		for name, values := range address.Query() {
			if isToken("_"+name, values[0]) {
				return true
			}
		}
		password, _ := address.User.Password()
		return isToken("password", password)
	}
	i := strings.IndexAny(text, "=:")
	return i > 0 && !strings.Contains(text[:i], " ") && isToken(text[:i], text[i+1:])
}

func isToken(name, value string) bool {
	return len(value) >= 8 && !strings.Contains(value, "${") && secrets.IsSecretName(name)
}

// gitIgnored holds the rules of the .gitignore files that apply to a folder.
type gitIgnored struct {
	matcher *gitignore.Matcher
	// prefix is the folder's path from the top of its repository.
	prefix string
}

// newGitIgnored reads the rules from the folders above dir, if it lies in a repository and is not ignored as a whole.
func newGitIgnored(dir string) gitIgnored {
	dir, _ = filepath.Abs(dir) // without a working folder, reading dir fails
	var above []string
	for top := dir; ; top = filepath.Dir(top) {
		if top != dir {
			above = slices.Insert(above, 0, top)
		}
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			from := func(folder string) string { return strings.TrimPrefix(filepath.ToSlash(folder[len(top):]), "/") }
			g := gitIgnored{matcher: gitignore.New(""), prefix: from(dir)}
			g.addFile(filepath.Join(top, ".git", "info", "exclude"), "")
			for _, folder := range above {
				g.addFile(filepath.Join(folder, ".gitignore"), from(folder))
			}
			if g.prefix == "" || !g.matcher.MatchPath(g.prefix, true) {
				return g
			}
			break
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return gitIgnored{matcher: gitignore.New("")}
}

func (g gitIgnored) addFile(file, scope string) {
	rules, _ := os.ReadFile(file) // there need be none
	g.matcher.AddPatterns(rules, scope)
}

// enter adds the rules of a folder below dir, or of dir itself if name is ".".
func (g gitIgnored) enter(dir, name string) {
	scope := path.Join(g.prefix, name)
	if scope == "." {
		scope = ""
	}
	g.addFile(filepath.Join(dir, name, ".gitignore"), scope)
	if name == "." {
		g.addFile(filepath.Join(dir, ignoreFile), scope) // its lines with ! bring files back
	}
}

func (g gitIgnored) ignores(name string, isFolder bool) bool {
	return g.matcher.MatchPath(path.Join(g.prefix, name), isFolder)
}
