// Package agentfile builds agents from YAML or JSON files.
//
//	file, err := agentfile.Load(ctx, "support.yaml", agentfile.Options{})
//	defer file.Close()
//	res, err := synth.Run(ctx, file.Runner, "Where is order 17?")
//
// docs/agent-files.md lists the keys. A file can name commands to run, so load
// only files that you would run as a script.
package agentfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/journal"
)

const maxFileBytes = 4 << 20

// Options change how [Load] builds a file's agents. Every field is optional.
type Options struct {
	// Model replaces the model of every agent.
	Model string
	// Name is the name of an agent that the file does not name. The default is the file's name.
	Name string
	// Store keeps the data of agents that have memory.
	Store journal.Store
	// Progress receives messages about slow work, such as the download of a local model. It also
	// receives a warning if a permission rule matches no tool once the MCP servers have listed theirs.
	Progress io.Writer
}

// A File is a loaded agent file.
type File struct {
	// Path is the absolute path of the agent file.
	Path string
	// Runner is the agent or flow that the file describes.
	Runner synth.Runner
	// Sources lists the files that were read to build Runner.
	Sources []string
	// Warnings lists the problems that did not prevent the file from loading.
	Warnings []string

	// code holds the programs, scripts and skills that the agents use.
	code         []string
	unready      error
	closers      []io.Closer
	lateToolkits []*lateToolkit
}

// Load reads and checks an agent file. It calls no model and starts no process. Call [File.Close]
// when you are done with the result.
//
// An error is a *[synth.Error] of the kind config, and gives the file's name and the line.
func Load(ctx context.Context, path string, opts Options) (*File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file := &File{Path: absolute}
	top := &builder{ctx: ctx, opts: opts, file: file}
	if file.Runner, err = top.load(path, func(def *definition) { def.Name = cmp.Or(def.Name, opts.Name) }); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Sources returns the files that [Load] reads for the agent file at path. If that file has an
// error, Sources returns the files that were read before the error.
func Sources(ctx context.Context, path string) []string {
	file := new(File)
	defer file.Close()
	_, _ = (&builder{ctx: ctx, file: file}).load(path, func(*definition) {}) // Load reports it
	return file.Sources
}

// Ready returns an error if a run would lack something that it needs, such as a provider's key.
func (f *File) Ready() error { return f.unready }

// Close stops whatever the file's agents have started, such as MCP servers.
func (f *File) Close() error {
	var err error
	for _, closer := range slices.Backward(f.closers) {
		err = errors.Join(err, closer.Close())
	}
	f.closers = nil
	return err
}

// A builder turns one file's definitions into runners.
type builder struct {
	ctx  context.Context
	opts Options
	file *File
	// path is the file as the user named it, and above holds those that led to it.
	path  string
	above []string
}

// load builds the runner in another file, once adjust has seen its definition.
func (b *builder) load(path string, adjust func(*definition)) (synth.Runner, error) {
	inner := &builder{ctx: b.ctx, opts: b.opts, file: b.file, path: path}
	source := inner.resolve(filepath.Base(path))
	inner.above = append(slices.Clip(b.above), source)
	if slices.Contains(b.above, source) {
		return nil, inner.fail(0, "Remove one of the references.", "the file leads back to itself: %s", strings.Join(inner.above, " → "))
	}
	data, err := inner.read(source)
	if err != nil {
		return nil, inner.fail(0, "Check the path. An agent file is YAML or JSON.", "%v", err)
	}
	var def definition
	if err := yamlkeys.Decode(data, &def); err != nil {
		fault := &yamlkeys.Error{Message: err.Error()}
		errors.As(err, &fault)
		return nil, inner.fail(fault.Line, fault.Suggestion, "%s", fault.Message)
	}
	adjust(&def)
	def.Name = cmp.Or(def.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return inner.runner(&def)
}

func (b *builder) read(path string) ([]byte, error) {
	b.file.Sources = append(b.file.Sources, path)
	return readBounded(path)
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(utf8text.Reader(file), maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	return data, err
}

// resolve makes a path in the file absolute.
func (b *builder) resolve(path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(filepath.Dir(b.path), path)) // Load has found the working folder
	}
	return path
}

func (b *builder) fail(line int, suggestion, format string, args ...any) error {
	where := b.path
	if line > 0 {
		where = fmt.Sprintf("%s, line %d", b.path, line)
	}
	return fault.New(synth.ErrConfig, "agent file", suggestion, "%s: %s", where, fmt.Sprintf(format, args...))
}

// blame gives another package's error a line.
func (b *builder) blame(line int, err error) error {
	described := synth.AsError(err)
	return b.fail(line, described.Suggestion, "%s", described.Message)
}
