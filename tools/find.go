package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/tools/internal/search"
)

const defaultMatches = 200

type globArgs struct {
	Pattern string `json:"pattern" jsonschema:"such as *.md or src/**/*.{js,ts}; without a slash it matches at any depth"`
	Path    string `json:"path,omitempty" jsonschema:"folder to look in"`
	Limit   int    `json:"limit,omitempty" jsonschema:"most files to list; 200 if left out" min:"1" max:"1000"`
}

type grepArgs struct {
	Pattern    string `json:"pattern" jsonschema:"regular expression (RE2), matched against each line"`
	Path       string `json:"path,omitempty" jsonschema:"file or folder to search"`
	Glob       string `json:"glob,omitempty" jsonschema:"search only files that match, such as *.go or *.js,*.ts; !*.test.js leaves files out"`
	IgnoreCase bool   `json:"ignore_case,omitempty" jsonschema:"match in any letter case"`
	Context    int    `json:"context,omitempty" jsonschema:"lines to show before and after a match" min:"0" max:"50"`
	FilesOnly  bool   `json:"files_only,omitempty" jsonschema:"list only the names of files with a match"`
	Limit      int    `json:"limit,omitempty" jsonschema:"most matches to show; 200 if left out" min:"1" max:"2000"`
}

func globTool(k Kit) synth.Tool {
	return synth.NewTool("glob", "List files by name, newest first. Skips what .gitignore names.",
		k.workspace().glob, synth.Read)
}

func grepTool(k Kit) synth.Tool {
	return synth.NewTool("grep", "Search the content of files. Skips binary files and what .gitignore names.",
		k.workspace().grep, synth.Read)
}

func (w workspace) glob(ctx context.Context, a globArgs) (string, error) {
	g := w.newGate(ctx, "glob", a)
	root, dir, err := g.open(lists, a.Path)
	if err != nil {
		return "", err
	}
	defer root.Close()
	hide := g.hider(lists, dir)
	if filepath.IsAbs(a.Pattern) {
		dir, a.Pattern = ".", "./"+filepath.ToSlash(w.resolve(a.Pattern))
	}
	names, notes, err := search.Glob(ctx, root, filepath.ToSlash(dir), a.Pattern, hide)
	if err != nil {
		return "", err
	}
	if limit := cmp.Or(a.Limit, defaultMatches); len(names) > limit {
		notes = append(notes, fmt.Sprintf("%d older files match too; narrow the pattern or raise the limit", len(names)-limit))
		names = names[:limit]
	}
	return withNotes(cmp.Or(strings.Join(names, "\n"), "No files match."), notes), nil
}

func (w workspace) grep(ctx context.Context, a grepArgs) (string, error) {
	g := w.newGate(ctx, "grep", a)
	root, start, err := g.open(reads, a.Path)
	if err != nil {
		return "", err
	}
	defer root.Close()
	text, notes, err := search.Grep(ctx, root, search.Query{
		Pattern: a.Pattern, Start: filepath.ToSlash(start), Glob: a.Glob, IgnoreCase: a.IgnoreCase,
		Context: a.Context, FilesOnly: a.FilesOnly, Limit: cmp.Or(a.Limit, defaultMatches), Hide: g.hider(reads, start),
	})
	if err != nil {
		return "", err
	}
	return withNotes(cmp.Or(strings.TrimSuffix(text, "\n"), "No matches."), notes), nil
}

func withNotes(text string, notes []string) string {
	const most = 10
	if len(notes) > most {
		notes = append([]string{fmt.Sprintf("%d notes left out", len(notes)-most)}, notes[len(notes)-most:]...)
	}
	if len(notes) > 0 {
		text += "\n[" + strings.Join(notes, "]\n[") + "]"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
