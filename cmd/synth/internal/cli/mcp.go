package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/synth/synth/server"
)

func (in *invocation) mcpCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use: "mcp TARGET...", Short: "Offer agents as the tools of an MCP server on stdin and stdout", Args: cobra.MinimumNArgs(1),
		Example: "  synth mcp agent.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := in.serverConfig(cmd.Context(), &flags, args)
			if err != nil {
				return err
			}
			// A client starts and stops this process at will, so it takes up no other runs.
			cfg.OnRequest, cfg.Drain = true, time.Second
			srv, err := server.New(cfg)
			if err != nil {
				return err
			}
			defer srv.Close()
			return srv.ServeMCP(cmd.Context(), in.In, in.Out)
		},
	}
	flags.ref.bind(cmd)
	return cmd
}
