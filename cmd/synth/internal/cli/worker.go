package cli

import (
	"github.com/spf13/cobra"

	"github.com/synth/synth/server"
)

func (in *invocation) workerCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use: "worker [TARGET...]", Short: "Drive the runs that servers store",
		Example: "  synth worker agent.yaml --store postgres://db/synth --temporal temporal:7233",
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := in.serverConfig(cmd.Context(), &flags, args)
			if err != nil {
				return err
			}
			srv, err := server.New(cfg)
			if err != nil {
				return err
			}
			return flags.Work(cmd.Context(), in.Console, srv)
		},
	}
	flags.BindWorker(cmd.Flags())
	flags.bindShared(cmd)
	return cmd
}
