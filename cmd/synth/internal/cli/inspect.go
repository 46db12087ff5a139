package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/journal"
)

func (in *invocation) inspectCommand() *cobra.Command {
	var ref targetRef
	var asJSON bool
	var name string
	cmd := &cobra.Command{
		Use: "inspect TARGET", Short: "Describe a target without calling a model or a tool", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref.path = args[0]
			ref, err := in.locate(ref)
			if err != nil {
				return err
			}
			reports, err := in.describe(cmd.Context(), ref)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(reports, func(r *flow.Report) bool { return name == "" || r.Name == name })
			if i < 0 {
				return console.Usage("Check its name.", "the target has no entrypoint %q", name)
			}
			if asJSON {
				return in.PrintJSON(reports[i])
			}
			return in.Print(reports[i].String())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().StringVar(&name, "agent", "", "the entrypoint's `name`, if the target has several")
	ref.bind(cmd)
	return cmd
}

// describe returns the reports of a located target's entrypoints, the default first.
func (in *invocation) describe(ctx context.Context, ref targetRef) (reports []*flow.Report, _ error) {
	if program.Is(ref.path) {
		p, err := in.startProgram(ctx, ref, journal.NewMemory())
		if err != nil {
			return nil, err
		}
		return p.Reports, nil
	}
	file, err := in.loadFile(ctx, ref, journal.NewMemory())
	if err != nil {
		return nil, err
	}
	if err := file.Ready(); err != nil {
		in.Say(console.Yellow, "Warning: it cannot run yet: %v", err)
	}
	for _, r := range flow.Entrypoints(file.Runner) {
		reports = append(reports, flow.Inspect(r))
	}
	return reports, nil
}
