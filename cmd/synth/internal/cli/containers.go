package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/server"
)

type containerFlags struct {
	set       server.Containers
	engine    string
	memoryMiB int64
	off       bool
}

func (f *containerFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.off, "no-bundles", false, "neither accept nor run bundles")
	flags.StringVar(&f.engine, "container-engine", "", "podman, docker or bwrap, as a `command` with any flags (default the first that works)")
	flags.StringVar(&f.set.Image, "container-image", "", "the `image` that bundles run on (default this machine's /usr)")
	flags.StringVar(&f.set.Network, "container-network", "", "the containers' `network`, or none")
	flags.Int64Var(&f.memoryMiB, "container-memory", 0, "a container's memory, in `MiB` (default 1024)")
	flags.DurationVar(&f.set.Timeout, "container-timeout", 0, "a container's longest life (default 1h)")
	flags.IntVar(&f.set.Concurrency, "containers", 0, "the most containers at once (default 16)")
	flags.StringSliceVar(&f.set.Env, "container-env", nil, "pass in the variables with this `name` or pattern")
}

func (f *containerFlags) containers() *server.Containers {
	if f.off {
		return nil
	}
	c := f.set
	c.Engine, c.Memory, c.Model = strings.Fields(f.engine), f.memoryMiB<<20, provider.Model
	c.Synth, _ = os.Executable() // a run that needs it reports its lack
	return &c
}

// hostedCommand is what a container runs for a bundle of an agent file.
func (in *invocation) hostedCommand() *cobra.Command {
	return &cobra.Command{Use: hosted.Command, Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
		ctx, guest, err := hosted.Join(cmd.Context(), in.In)
		if err != nil {
			return err
		}
		m, err := bundle.Unpacked(".")
		if err != nil {
			return err
		}
		file, err := agentfile.Load(ctx, m.Target, agentfile.Options{Model: m.EditedModel(), Store: guest.Store()})
		if err != nil {
			return err
		}
		in.cleanups = append(in.cleanups, file.Close)
		m.Apply(file.Runner)
		return guest.Drive(ctx, flow.Entrypoints(file.Runner))
	}}
}
