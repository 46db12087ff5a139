package cli

import (
	"github.com/spf13/cobra"

	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/console"
	"github.com/synth/synth/journal"
)

func (in *invocation) inspectCommand() *cobra.Command {
	var ref targetRef
	var asJSON bool
	cmd := &cobra.Command{
		Use: "inspect TARGET", Short: "Describe a target without calling a model or a tool", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref.path = args[0]
			ref, err := in.locate(ref)
			if err != nil {
				return err
			}
			file, err := in.loadFile(cmd.Context(), ref, journal.NewMemory())
			if err != nil {
				return err
			}
			if err := file.Ready(); err != nil {
				in.Say(console.Yellow, "Warning: it cannot run yet: %v", err)
			}
			if asJSON {
				return in.PrintJSON(flow.Inspect(file.Runner))
			}
			return in.Print(flow.Inspect(file.Runner).String())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	ref.bind(cmd)
	return cmd
}
