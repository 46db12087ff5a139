package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/deploy/agentcore"
	"github.com/synth/synth/internal/agentcore/panel"
	"github.com/synth/synth/internal/agentcore/release"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func (in *invocation) toAgentCore(cmd *cobra.Command) func(context.Context, deployment) error {
	var o release.Options
	flags := cmd.Flags()
	flags.BoolVar(&o.DryRun, "dry-run", false, "agentcore: stop after the manifest, and print the plan")
	flags.BoolVar(&o.CreateRole, "create-role", false, "agentcore: create the IAM roles that agentcore.yaml does not name")
	flags.StringVar(&o.Base, "base", "", "agentcore: the `image` to build on, in place of base_image (default none)")
	flags.StringVar(&o.Binary, "binary", "", "agentcore: a synth `file` for linux/arm64, for an agent file (default built from source)")
	flags.StringVarP(&o.Output, "output", "o", "", "agentcore: write the image to this `file`, and stop")
	for _, name := range []string{"dry-run", "create-role", "base", "binary", "output"} {
		_ = flags.SetAnnotation(name, onlyFor, []string{"agentcore"}) // it has just been added
	}
	return func(ctx context.Context, d deployment) error {
		if !flags.Changed("arch") {
			d.arch = release.Arch
		}
		return in.deployToAgentCore(ctx, d, o)
	}
}

func (in *invocation) deployToAgentCore(ctx context.Context, d deployment, o release.Options) error {
	o.Console, o.Name, o.Arch, o.Source = in.Console, d.name, d.arch, scaffold.Source
	isImage := func(start []byte) bool { return bytes.HasPrefix(start, []byte("sha256:")) } // the name of its first member
	if err := (outputFile{path: o.Output}).check(isImage); err != nil {
		return console.Usage("Choose another name, or remove the file.", "%v", err)
	}
	if data := bundleIn(d.target); data != nil {
		m, err := bundle.Read(data)
		if err != nil {
			return err
		}
		top, err := os.MkdirTemp("", "synth-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(top) //nolint:errcheck // it is a temporary folder
		// The folder's name is the runtime's, unless the settings give another.
		o.Dir, o.InGo = filepath.Join(top, m.Name), m.Target == bundle.ProgramName
		if err := cmp.Or(os.Mkdir(o.Dir, 0o700), bundle.Unpack(data, o.Dir)); err != nil {
			return err
		}
		o.Pack = func(context.Context) (*bundle.Manifest, []byte, error) { return m, data, nil }
		return release.Run(ctx, o)
	}
	ref, err := in.locate(targetRef{path: d.target})
	if err != nil {
		return err
	}
	o.Dir, o.InGo, o.DotEnv = bundleRoot(ref.path), program.Is(ref.path), slices.Collect(maps.Keys(in.env))
	o.Pack = func(ctx context.Context) (*bundle.Manifest, []byte, error) {
		quiet := &invocation{Console: &console.Console{In: in.In, Out: io.Discard, Err: io.Discard}, env: in.env}
		defer quiet.cleanUp()
		return quiet.pack(ctx, ref.path, d.packageFlags, o.Output)
	}
	return release.Run(ctx, o)
}

// useProjectAccount makes agentcore.yaml's region and profile the defaults, so that an
// agent reaches the same AWS here as when it is deployed.
func useProjectAccount(target string) {
	s, err := settings.Load(bundleRoot(target))
	if err != nil { // whatever needs the rest reports it
		return
	}
	for name, value := range map[string]string{"AWS_REGION": s.Region, "AWS_PROFILE": s.Profile} {
		if os.Getenv(name) == "" && value != "" {
			_ = os.Setenv(name, value) // a value that the system refuses names nothing in AWS
		}
	}
}

// addServices gives an agent file's main agent the tools that its settings list.
func (in *invocation) addServices(runner synth.Runner, s *settings.Settings) error {
	var kits []synth.Toolkit
	if slices.Contains(s.Services, settings.CodeInterpreter) {
		interpreter := new(agentcore.CodeInterpreter)
		kits, in.cleanups = append(kits, interpreter.Toolkit()), append(in.cleanups, interpreter.Close)
	}
	if slices.Contains(s.Services, settings.Browser) {
		kits = append(kits, new(agentcore.Browser).Toolkit())
	}
	if s.Gateway != "" {
		gateway := &agentcore.Gateway{Parameters: s.Gateway}
		kits, in.cleanups = append(kits, gateway.Toolkit()), append(in.cleanups, gateway.Close)
	}
	if agent := bundle.MainAgent(runner); agent != nil {
		agent.Toolkits = append(agent.Toolkits, kits...)
	} else if kits != nil {
		return console.Usage("Make it an agent or a team, or remove them.", "%s lists tools, and a %s has no main agent to give them to", settings.File, runner.Describe().Kind)
	}
	return nil
}

// runtimeCommand is what the image of an agent file runs.
func (in *invocation) runtimeCommand() *cobra.Command {
	return &cobra.Command{Use: bundle.RuntimeCommand, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		ctx, given := cmd.Context(), settings.FromVariables()
		m, err := bundle.Unpacked(".")
		if err != nil {
			return err
		}
		if err := agentcore.LoadSecrets(ctx); err != nil {
			return err
		}
		db, err := in.openStore(ctx)
		if err != nil {
			return err
		}
		options := agentfile.Options{Model: m.EditedModel(), Store: db}
		if given.ModelID != "" {
			options.Model = "bedrock/" + given.ModelID
		}
		// A signal drains the runtime, so the agent must outlast ctx.
		file, err := agentfile.Load(context.WithoutCancel(ctx), m.Target, options)
		if err != nil {
			return err
		}
		in.cleanups = append(in.cleanups, file.Close)
		m.Apply(file.Runner)
		tracer, err := in.tracer(ctx)
		if err = cmp.Or(err, in.addServices(file.Runner, given)); err != nil {
			return err
		}
		return agentcore.Serve(ctx, db, []synth.Runner{file.Runner}, synth.WithTracer(tracer))
	}}
}

// addAgentCorePanel gives the dashboard its routes, for the first target that has agentcore.yaml.
func addAgentCorePanel(srv *server.Server, db journal.Store, targets []string) {
	for _, target := range targets {
		if dir := agentCoreProject(target); dir != "" {
			panel.Mount(srv, db, dir)
			return
		}
	}
}
