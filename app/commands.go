package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/serving"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/server"
)

// commandLine is a [console.CommandLine]. The program has the commands of `synth runs` at its top.
func (p *program) commandLine(command, runID string) string {
	line := p.name + " " + strings.TrimPrefix(command, "runs ") + " " + console.Quote(runID)
	if p.storeURL != "" {
		line += " --store …" // it may hold a password
	}
	return line
}

// drive carries out a request, which without an input goes on as its run began.
func (p *program) drive(ctx context.Context, req host.Request, display console.Display) error {
	db, err := p.openStore(ctx)
	if err == nil && req.Input == nil {
		var run *synth.Result
		if run, err = synth.Load(ctx, db, req.RunID); err == nil {
			req.Agent, p.model = run.Name, cmp.Or(p.model, run.Origin.Overrides["model"])
			display.Before = run.Status
		}
	}
	options, origin, modelErr := p.options()
	if err = cmp.Or(display.Check(), err, modelErr); err != nil {
		return p.Refuse(err, display)
	}
	target := &host.Host{Runners: flow.Entrypoints(p.runners...), Store: db, Options: append([]synth.Option{synth.WithOrigin(origin)}, options...)}
	if display.Undo {
		if err := console.QueueUndo(ctx, target, db, req); err != nil {
			return p.Refuse(err, display)
		}
	}
	return p.Drive(ctx, target, req, display)
}

func (p *program) runCommand() *cobra.Command {
	var flags console.RunFlags
	display := console.Display{Command: p.commandLine}
	cmd := &cobra.Command{
		Use: "run [PROMPT]", Short: "Run an agent on a prompt",
		RunE: func(cmd *cobra.Command, args []string) error {
			req, err := flags.Request(cmd.Context(), p.Console, args)
			if err != nil {
				return p.Refuse(err, display)
			}
			return p.drive(cmd.Context(), req, display)
		},
	}
	flags.Bind(cmd.Flags())
	display.Bind(cmd.Flags())
	return cmd
}

func (p *program) resumeCommand() *cobra.Command {
	var flags console.AnswerFlags
	display := console.Display{Command: p.commandLine}
	cmd := &cobra.Command{
		Use: "resume RUN_ID", Short: "Go on with a run that is paused, waiting, interrupted or failed", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.drive(cmd.Context(), host.Request{RunID: args[0], Answers: flags.Answers}, display)
		},
	}
	flags.Bind(cmd.Flags())
	display.Bind(cmd.Flags())
	return cmd
}

func (p *program) undoCommand() *cobra.Command {
	display := console.Display{Command: p.commandLine, Undo: true}
	cmd := &cobra.Command{
		Use: "undo RUN_ID", Short: "Take back a run's writes, the latest first", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.drive(cmd.Context(), host.Request{RunID: args[0]}, display)
		},
	}
	display.Bind(cmd.Flags())
	return cmd
}

func (p *program) signalCommand() *cobra.Command {
	var flags console.SignalFlags
	cmd := &cobra.Command{
		Use: "signal RUN_ID NAME [JSON]", Short: "Send a run a signal that it waits for, now or later", Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := p.openStore(cmd.Context())
			if err != nil {
				return err
			}
			return flags.Send(cmd.Context(), p.Console, db, args, p.commandLine)
		},
	}
	flags.Bind(cmd.Flags())
	return cmd
}

func (p *program) newServer(ctx context.Context, flags *serving.Flags) (*server.Server, error) {
	cfg := p.Server
	options, origin, err := p.options()
	if err == nil {
		cfg.Store, err = p.openStore(ctx)
	}
	if err == nil {
		err = flags.Connect(ctx, &cfg, p.Driver)
	}
	if err != nil {
		return nil, err
	}
	if p.Store == nil && p.Server.Store == nil {
		p.Say(console.Yellow, "Warning: runs are kept in memory only. Set app.Config.Store to keep them.")
	}
	cfg.Runners, cfg.Options, cfg.Origins = p.runners, append(options, cfg.Options...), map[string]synth.Origin{}
	for _, r := range p.runners {
		cfg.Origins[r.Describe().Name] = origin
	}
	p.closers = append(p.closers, flags)
	return server.New(flags.Apply(p.Console, cfg))
}

func (p *program) serveCommand() *cobra.Command {
	var flags serving.Flags
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the agents over HTTP, and drive their runs", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			srv, err := p.newServer(cmd.Context(), &flags)
			if err != nil {
				return err
			}
			return flags.Serve(cmd.Context(), p.Console, srv)
		},
	}
	flags.Bind(cmd.Flags(), "127.0.0.1:8080")
	return cmd
}

func (p *program) workerCommand() *cobra.Command {
	var flags serving.Flags
	cmd := &cobra.Command{
		Use: "worker", Short: "Drive the runs that servers store", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			srv, err := p.newServer(cmd.Context(), &flags)
			if err != nil {
				return err
			}
			return flags.Work(cmd.Context(), p.Console, srv)
		},
	}
	flags.BindWorker(cmd.Flags())
	return cmd
}

func (p *program) runtimeCommand() *cobra.Command {
	return &cobra.Command{
		Use: bundle.RuntimeCommand, Short: "Serve the agents as their hosting platform expects", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if m, err := bundle.Unpacked("."); err == nil && len(p.runners) > 0 {
				m.Apply(p.runners[0])
				p.model = cmp.Or(p.model, m.EditedModel())
			} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			options, _, err := p.options()
			if err != nil {
				return err
			}
			db, err := p.openStore(cmd.Context())
			if err != nil {
				return err
			}
			return p.Runtime(cmd.Context(), db, p.runners, options...)
		},
	}
}
