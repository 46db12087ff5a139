package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/synth/synth/cmd/synth/internal/dotenv"
	"github.com/synth/synth/internal/command/console"
)

// offlineCommands call no model and open no store, so they go on without an address that a .env may not give.
var offlineCommands = []string{"synth", "init", "create", "edit", "doctor", "info", "schema", "version", "help", "completion"}

// topCommand returns the name of the command below the root that cmd is or belongs to.
func topCommand(cmd *cobra.Command) string {
	for cmd.HasParent() && cmd.Parent().HasParent() {
		cmd = cmd.Parent()
	}
	return cmd.Name()
}

func (in *invocation) trustCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use: "trust [FOLDER]", Short: "Let a folder's .env say where keys and conversations go", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			if info, err := os.Stat(dir); !remove && (err != nil || !info.IsDir()) {
				return console.Usage("Name the folder that holds the .env.", "%s is not a folder", dir)
			}
			if err := dotenv.SetTrusted(dir, !remove); err != nil {
				return err
			}
			if remove {
				in.Say(console.Plain, "The .env in %s is no longer trusted.", dir)
			} else {
				in.Say(console.Plain, "The .env in %s is trusted.", dir)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take the trust back")
	return cmd
}
