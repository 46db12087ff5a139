package bundle

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/internal/text/tokenfile"
)

// This file finds the files that are private, though their names do not say so.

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
	case isDatasetOfRuns(name, data):
		return "made of stored runs"
	case tokenfile.Holds(name, data):
		return "holds a token"
	}
	return ""
}

// runMark matches the field, or the column, that a case made of a stored run has.
var runMark = regexp.MustCompile(`\bsynth_run("?\s*:|[,\t\r\n])`)

func isDatasetOfRuns(name string, data []byte) bool {
	formats := []string{".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv"}
	return slices.Contains(formats, strings.ToLower(path.Ext(name))) && bytes.Contains(data, []byte("synth_run")) && runMark.Match(data)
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
