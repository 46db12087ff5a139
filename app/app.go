// Package app makes a command of a Go program's agents.
//
//	func main() {
//		app.Main(app.Config{Store: sqlite.Open}, agent)
//	}
//
// The program then has run, resume, signal, undo, check, serve and worker commands, and its
// folder is a TARGET for every synth command. It links only the store and driver that it is given.
package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/usage"
	"github.com/synth/synth/internal/scripted"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/encrypted"
)

// Config says what a program has when it runs by itself. All of it is optional.
// Under the synth command, the store and any --model are the command's.
type Config struct {
	// Store opens --store, SYNTH_STORE or .synth/runs.db: sqlite.Open, postgres.Open,
	// or store.Open for any. Without it runs last as long as the process. If SYNTH_STORE_KEY
	// is set, the store is encrypted with it.
	Store func(ctx context.Context, address string) (journal.Store, error)
	// Driver connects to --temporal or SYNTH_TEMPORAL: temporal.Dial.
	Driver func(ctx context.Context, address string) (server.Driver, error)
	// Model finds the model that --model names: provider.Model. "test" needs none.
	Model func(name string) llm.Model
	// Runtime serves the program as a hosting platform expects, when its image starts: agentcore.Serve.
	Runtime func(ctx context.Context, store journal.Store, runners []synth.Runner, opts ...synth.Option) error
	// Options apply to every run.
	Options []synth.Option
	// Server is where serve and worker start from, before their flags.
	Server server.Config
	// Close is called at the end, since Main runs no deferred calls.
	Close func() error
}

// Main runs the command that the program's arguments name, and exits. The first runner is the default.
//
//go:noinline
func Main(cfg Config, runners ...synth.Runner) {
	ctx, stop := console.Interruptible(context.Background())
	p := &program{Config: cfg, Console: console.Standard(), runners: runners, name: filepath.Base(os.Args[0])}
	status := p.execute(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}

type program struct {
	Config
	*console.Console
	runners []synth.Runner

	name, storeURL, model string
	closers               []io.Closer
}

func (p *program) execute(ctx context.Context, args []string) int {
	parsed := false
	root := &cobra.Command{
		Use: p.name, SilenceErrors: true, SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			parsed = true
			return console.ExpandRunIDs(cmd.Context(), cmd.Use, args, p.openStore)
		},
	}
	usage.Tidy(root)
	root.PersistentFlags().StringVar(&p.storeURL, "store", "", "where runs are kept (default $SYNTH_STORE, or "+console.DefaultStore+")")
	root.PersistentFlags().StringVar(&p.model, "model", "", "use the model of this `name` in place of the program's")
	root.AddCommand(p.runCommand(), p.resumeCommand(), p.serveCommand(), p.workerCommand(), p.hostedCommand())
	root.AddCommand(p.signalCommand(), p.undoCommand(), p.checkCommand(), p.hostedCheckCommand())
	if p.Runtime != nil {
		root.AddCommand(p.runtimeCommand())
	}
	root.SetOut(p.Out)
	root.SetErr(p.Err)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = console.Usage("See `"+cmd.CommandPath()+" --help`.", "%v", err)
	}
	var closeErr error
	if p.Close != nil {
		closeErr = p.Close()
	}
	for _, closer := range p.closers {
		closeErr = errors.Join(closeErr, closer.Close())
	}
	if closeErr != nil {
		p.Say(console.Yellow, "Warning: %v", closeErr)
	}
	return p.Report(err)
}

func (p *program) openStore(ctx context.Context) (journal.Store, error) {
	address := cmp.Or(p.storeURL, os.Getenv("SYNTH_STORE"))
	switch {
	case p.Store == nil && address != "":
		return nil, console.Usage("Set app.Config.Store, for example to sqlite.Open.", "this program has no way to open a store")
	case p.Store == nil && p.Server.Store != nil:
		return p.Server.Store, nil
	case p.Store == nil:
		return journal.NewMemory(), nil
	}
	db, err := p.Store(ctx, cmp.Or(address, console.FindStore()))
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, db)
	if keys := encrypted.FromEnv(); keys != nil && !journal.AbilitiesOf(db).Encrypted {
		return encrypted.Open(ctx, db, keys)
	}
	return db, nil
}

// options returns the options and the origin of runs, given the --model flag.
func (p *program) options() ([]synth.Option, synth.Origin, error) {
	origin := synth.Origin{Caller: console.Person()}
	if p.model == "" {
		return p.Options, origin, nil
	}
	origin.Overrides = map[string]string{"model": p.model}
	var model llm.Model
	switch {
	case p.Model != nil:
		model = p.Model(p.model)
	case p.model == "test":
		model = scripted.Echo()
	default:
		return nil, origin, console.Usage("Set app.Config.Model to provider.Model, or run the program with synth.", "this program has no way to find the model %q", p.model)
	}
	if closer, ok := model.(io.Closer); ok {
		p.closers = append(p.closers, closer)
	}
	return append([]synth.Option{synth.WithModel(model)}, p.Options...), origin, nil
}
