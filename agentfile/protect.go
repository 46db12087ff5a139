package agentfile

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/skill"
	"github.com/synth/synth/tools"
)

// This file finds what an agent runs or obeys besides its sources, so that its tools cannot change that.

const projectFile = "synth.toml"

var (
	interpreters     = []string{"sh", "bash", "dash", "zsh", "python", "node", "deno", "bun", "ruby", "perl", "php", "tsx", "run"}
	scriptExtensions = []string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".go", ".jar", ".awk", ".jq", ".ps1"}
)

// protected returns the files and folders that the agents of a loaded file may not change.
func (f *File) protected() []string {
	paths := slices.Concat(f.Sources, f.code)
	// A project file counts in any folder above, so none may be created either.
	for dir := filepath.Dir(f.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		paths = append(paths, filepath.Join(dir, projectFile))
	}
	return paths
}

// protectCommand protects a program that runs in dir, and the scripts among its arguments.
func (b *builder) protectCommand(words []string, dir string) {
	if program, err := exec.LookPath(words[0]); err == nil {
		b.file.code = append(b.file.code, program)
	}
	previous := filepath.Base(words[0])
	// An argument may be a whole line, as after sh -c.
	for _, argument := range slices.Concat(words[1:], strings.FieldsFunc(strings.Join(words[1:], " "), separatesWords)) {
		if strings.HasPrefix(argument, "-") {
			continue
		}
		path := argument
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		isInterpreted := slices.Contains(interpreters, strings.TrimRight(previous, "0123456789."))
		previous = argument
		info, err := os.Stat(path)
		switch {
		case err != nil || holds(path, dir):
		case isInterpreted, !info.IsDir() && (info.Mode()&0o111 != 0 || slices.Contains(scriptExtensions, filepath.Ext(path))):
			b.file.code = append(b.file.code, path)
		}
	}
}

func separatesWords(r rune) bool { return strings.ContainsRune(" \t\n;&|()<'\"", r) }

// protectSkills protects a folder of skills. Where that holds the workdir, it protects
// each skill's folder, or else its SKILL.md alone.
func (b *builder) protectSkills(folder string, skills []*skill.Skill, workdir string) {
	if !holds(folder, workdir) {
		b.file.code = append(b.file.code, folder)
	}
	for _, s := range skills {
		switch {
		case s.Dir == "":
		case holds(s.Dir, workdir):
			b.file.code = append(b.file.code, filepath.Join(s.Dir, "SKILL.md"))
		default:
			b.file.code = append(b.file.code, s.Dir)
		}
	}
}

// holds reports whether name is folder or lies below it.
func holds(folder, name string) bool {
	inner, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(inner)
}

// protectFromServer keeps the tools of an MCP server that runs in dir from changing the protected files.
func (b *builder) protectFromServer(kit synth.Toolkit, dir string) synth.Toolkit {
	load := kit.Load
	kit.Load = func(ctx context.Context) ([]synth.Tool, error) {
		loaded, err := load(ctx)
		loaded = slices.Clone(loaded)
		for i, tool := range loaded {
			loaded[i].Run = func(ctx context.Context, args json.RawMessage) (synth.Value, error) {
				return tools.Kit{Root: dir, Protected: b.file.protected()}.Protect(tool).Run(ctx, args)
			}
		}
		return loaded, err
	}
	return kit
}
