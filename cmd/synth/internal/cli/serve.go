package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/deploy/temporal"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/command/serving"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/server"
	"github.com/synth/synth/verify"
)

// serveFlags are the flags of the commands that start a server.
type serveFlags struct {
	serving.Flags
	ref            targetRef
	verifyModel    string
	offers         []string
	containerFlags containerFlags
}

func (f *serveFlags) bind(cmd *cobra.Command, addr string) {
	f.Bind(cmd.Flags(), addr)
	f.bindShared(cmd)
}

// bindShared adds the flags that workers have too.
func (f *serveFlags) bindShared(cmd *cobra.Command) {
	f.ref.bind(cmd)
	f.containerFlags.bind(cmd)
	cmd.Flags().StringVar(&f.verifyModel, "verify-model", "", "the `name` of the model with which the verification service corrects answers")
	cmd.Flags().StringSliceVar(&f.offers, "offer", nil, "let variants and judges use this `model` too")
}

func (in *invocation) serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use: "serve [TARGET...]", Short: "Serve agents over HTTP, and drive their runs",
		Example: "  synth serve agent.yaml\n  SYNTH_API_KEY=secret synth serve support.yaml ./billing --addr :8080",
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := in.serverConfig(cmd.Context(), &flags, args)
			if err != nil {
				return err
			}
			srv, err := server.New(cfg)
			if err != nil {
				return err
			}
			addAgentCorePanel(srv, cfg.Store, args)
			return flags.Serve(cmd.Context(), in.Console, srv)
		},
	}
	flags.bind(cmd, "127.0.0.1:8080")
	return cmd
}

// serverConfig opens the store and the targets, until the command ends.
func (in *invocation) serverConfig(ctx context.Context, flags *serveFlags, targets []string) (cfg server.Config, err error) {
	if in.tenant != "" {
		return cfg, console.Usage("Leave out --tenant, and give each tenant a key with `synth keys create`.", "a server serves every tenant")
	}
	refs := make([]targetRef, len(targets))
	for i, path := range targets {
		if refs[i], err = in.locate(targetRef{path: path, model: flags.ref.model}); err != nil {
			return cfg, err
		}
	}
	if cfg.Store, err = in.openStore(ctx); err != nil {
		return cfg, err
	}
	in.cleanups = append(in.cleanups, flags.Close)
	if err := flags.Connect(ctx, &cfg, temporal.Dial); err != nil {
		return cfg, err
	}
	if flags.verifyModel != "" {
		cfg.Verifier = new(verify.Verifier)
		if cfg.Verifier.Model, err = in.namedModel(flags.verifyModel); err != nil {
			return cfg, err
		}
	}
	if cfg.Tracer, err = in.tracer(ctx); err != nil {
		return cfg, err
	}
	if cfg.Models, err = in.offered(flags.offers); err != nil {
		return cfg, err
	}
	cfg.Origins, cfg.Containers = map[string]synth.Origin{}, flags.containerFlags.containers()
	cfg.Frameworks = frameworks()
	for _, ref := range refs {
		// A signal drains the server, so its targets must outlast ctx.
		target, err := in.openTarget(context.WithoutCancel(ctx), ref, cfg.Store)
		if err != nil {
			return cfg, err
		}
		addTarget(&cfg, ref, target)
	}
	return flags.Apply(in.Console, cfg), nil
}

func addTarget(cfg *server.Config, ref targetRef, target console.Target) {
	for _, r := range runnersOf(target) {
		cfg.Runners, cfg.Origins[r.Describe().Name] = append(cfg.Runners, r), ref.origin()
	}
}

// runnersOf returns what a server is to be given for a target.
func runnersOf(target console.Target) []synth.Runner {
	if p, ok := target.(*program.Program); ok {
		return p.Runners()
	}
	return target.(*host.Host).Runners
}
