// Package agentedit changes an agent's settings in its agent file or Go source,
// and leaves the rest of the file, comments included, as it was.
package agentedit

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/savefile"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/tools"
)

// Settings are what can be edited. A tool or a server that is there goes by its name.
type Settings struct {
	Instructions, Model string
	Tools, MCP          []string
}

// A document is the text of a file in one of the languages.
type document interface {
	settings() Settings
	setInstructions(text string) error
	setModel(name string) error
	// addTool adds a built-in tool, or one that `synth create tool` wrote.
	addTool(name string, own bool) error
	removeTool(name string) error
	// askBefore adds a rule that has a person approve each call of a tool, unless a rule names that tool.
	askBefore(tool string) error
	addServer(scaffold.Server) error
	removeServer(name string) error
	text() ([]byte, error)
}

// A File is an agent being edited.
type File struct {
	path string
	// stored is what was read, and before is that as UTF-8 with bare line feeds.
	stored, before []byte
	doc            document
	changed        bool
}

// Open reads a file. In Go source with several agents, name picks one.
func Open(path, name string) (_ *File, err error) {
	f := &File{path: path}
	if f.stored, err = os.ReadFile(path); err == nil {
		f.before, err = io.ReadAll(utf8text.Reader(bytes.NewReader(f.stored)))
	}
	if err != nil {
		return nil, console.Usage("Name an agent file, or the Go file that defines the agent.", "%v", err)
	}
	f.before = bytes.ReplaceAll(f.before, []byte("\r\n"), []byte("\n"))
	if f.inGo() {
		f.doc, err = openGo(path, f.before, name)
	} else if name != "" {
		err = console.Usage("Name that agent's own file.", "--agent is for Go files")
	} else {
		f.doc, err = openYAML(path, f.before)
	}
	return f, err
}

func (f *File) inGo() bool { return filepath.Ext(f.path) == ".go" }

// Settings returns the agent's settings as they now stand.
func (f *File) Settings() Settings { return f.doc.settings() }

// Find returns the position of a name in a list, however it was spelt, or -1.
func Find(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return yamlkeys.Fold(n) == yamlkeys.Fold(name) })
}

// Change makes the settings those wanted. A new MCP server is written as [scaffold.ParseServer] reads it.
func (f *File) Change(want Settings) (err error) {
	have := f.Settings()
	do := func(needed bool, edit func() error) {
		if needed && err == nil {
			f.changed, err = true, edit()
		}
	}
	do(want.Instructions != have.Instructions, func() error { return f.doc.setInstructions(want.Instructions) })
	do(want.Model != have.Model, func() error { return f.doc.setModel(want.Model) })
	for _, name := range want.Tools {
		do(Find(f.Settings().Tools, name) < 0, func() error { return f.addTool(name) })
	}
	for _, name := range have.Tools {
		do(Find(want.Tools, name) < 0, func() error { return f.doc.removeTool(name) })
	}
	for _, name := range have.MCP {
		do(Find(want.MCP, name) < 0, func() error { return f.doc.removeServer(name) })
	}
	for _, text := range want.MCP {
		do(Find(f.Settings().MCP, text) < 0, func() error { return f.addServer(text) })
	}
	return err
}

func (f *File) addTool(name string) error {
	if id, err := scaffold.Identifier(name); err == nil {
		if _, err := os.Stat(filepath.Join(filepath.Dir(f.path), scaffold.ToolPath(id, f.inGo()))); err == nil {
			return f.doc.addTool(id, true)
		}
	}
	builtIn, err := scaffold.Choose("built-in tool", cmp.Or(name, "?"), scaffold.BuiltInTools())
	if err != nil {
		described := synth.AsError(err)
		return console.Usage(described.Suggestion+" `synth create tool NAME` begins one of your own.", "%s", described.Message)
	}
	if err := f.doc.addTool(builtIn, false); err != nil || !scaffold.NeedsApproval(builtIn) {
		return err
	}
	return f.doc.askBefore(builtIn)
}

// needsAskRule reports whether rules let a tool run unasked without naming it in an allow rule.
// Where they do not, a new ask rule could only loosen them: it outranks a default of deny,
// and the first one turns an empty default from ask into allow.
func needsAskRule(tool, fallback string, allow, ask, deny []string) bool {
	policy, err := tools.Permissions{Default: fallback, Allow: allow, Ask: ask, Deny: deny}.Policy()
	if err != nil {
		return true // saving reports the fault
	}
	ruling := policy(context.Background(), synth.ToolCall{Name: tool, Args: []byte("{}")})
	return !ruling.Ask && !ruling.Deny && !slices.Contains(allow, tool)
}

func (f *File) addServer(text string) error {
	server, err := scaffold.ParseServer(text)
	if err != nil {
		return err
	}
	if Find(f.Settings().MCP, server.Name) >= 0 {
		return console.Usage("Add --remove-mcp "+server.Name+" to replace it.", "the agent has an MCP server %q", server.Name)
	}
	return f.doc.addServer(server)
}

// Diff returns the changes as a unified diff, which is empty if there are none.
func (f *File) Diff() (string, error) {
	if !f.changed {
		return "", nil
	}
	after, err := f.doc.text()
	return udiff.Unified(f.path, f.path, string(f.before), string(after)), err
}

// Save writes the file, unless the result would not load or someone else has changed it.
func (f *File) Save(ctx context.Context) error {
	after, err := f.doc.text()
	if err != nil {
		return err
	}
	if bytes.Contains(f.stored, []byte("\r\n")) {
		after = bytes.ReplaceAll(after, []byte("\n"), []byte("\r\n"))
	}
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".edit-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // it is only for the check
	_, err = draft.Write(after)
	if err = cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	if err := f.check(ctx, draft.Name()); err != nil {
		return err
	}
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, f.stored) {
		return fault.New(synth.ErrConflict, "", "Edit it again.", "%s has changed since it was read, and is left as it is", f.path)
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return savefile.Replace(folder, filepath.Base(path), string(after))
}

func (f *File) check(ctx context.Context, draft string) error {
	if f.inGo() {
		return nil // each edit has been parsed
	}
	loaded, err := agentfile.Load(ctx, draft, agentfile.Options{Name: "agent"})
	if err != nil {
		described := synth.AsError(err)
		return console.Usage(described.Suggestion, "nothing was written, since it would not load: %s", strings.ReplaceAll(described.Message, draft, f.path))
	}
	return loaded.Close()
}
