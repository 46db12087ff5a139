// Package app turns a Go program's agents into a command-line program.
//
//	func main() {
//		app.Main(app.Config{Store: sqlite.Open}, agent)
//	}
//
// The program then has the commands run, resume, signal, undo, check, serve and worker. Its folder
// can also be the target of any synth command. It links only the store and the driver that
// [Config] names.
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

// Config holds the settings that a program uses when it is started directly. Every field is
// optional. When the synth command starts the program, the command supplies the store and any
// --model instead.
type Config struct {
	// Store opens the address in --store or SYNTH_STORE, or else .synth/runs.db. Pass sqlite.Open,
	// postgres.Open, or store.Open to support every kind. If Store is nil, runs last only as long as
	// the process. If SYNTH_STORE_KEY is set, the store is encrypted with that key.
	Store func(ctx context.Context, address string) (journal.Store, error)
	// Driver connects to the address in --temporal or SYNTH_TEMPORAL. Pass temporal.Dial.
	Driver func(ctx context.Context, address string) (server.Driver, error)
	// Model returns the model that --model names. Pass provider.Model. The name "test" works without
	// it.
	Model func(name string) llm.Model
	// Runtime serves the runners in the way that a hosting platform expects. It is called when the
	// platform starts the program's image. Pass agentcore.Serve.
	Runtime func(ctx context.Context, store journal.Store, runners []synth.Runner, opts ...synth.Option) error
	// Options apply to every run.
	Options []synth.Option
	// Server is the base configuration of the commands serve and worker. Their flags override it.
	Server server.Config
	// Close, if set, is called before Main exits.
	Close func() error
}

// Main runs the command that the program's arguments name, and then exits the process. The first
// runner is the default. Deferred calls do not run, so clean up in [Config.Close].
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
