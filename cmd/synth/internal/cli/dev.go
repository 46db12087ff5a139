package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/chat"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
)

func (in *invocation) devCommand() *cobra.Command {
	var ref targetRef
	var cfg chat.Config
	var goOn bool
	cmd := &cobra.Command{
		Use: "dev [TARGET]", Short: "Chat with an agent, and reload it when you save", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.banner()
			if ref.path, err = in.pickTarget(cmd.Context(), args); err != nil {
				return err
			}
			if goOn {
				if err := in.findLastThread(cmd.Context(), ref, &cfg.Thread, &cfg.Agent); err != nil {
					return err
				}
			}
			return in.dev(cmd.Context(), ref, cfg)
		},
	}
	cmd.Flags().StringVar(&cfg.Agent, "agent", "", "the entrypoint's `name`, if the target has several")
	cmd.Flags().StringVar(&cfg.Thread, "thread", "", "continue the conversation with this `id`")
	bindContinue(cmd, &goOn)
	ref.bind(cmd)
	return cmd
}

func (in *invocation) dev(ctx context.Context, ref targetRef, cfg chat.Config) error {
	ref, err := in.locate(ref)
	if err != nil {
		return err
	}
	if cfg.Store, err = in.openStore(ctx); err != nil {
		return err
	}
	cfg.Console, cfg.Command, cfg.History = in.Console, in.commandLine, historyPath()
	if journal.AbilitiesOf(cfg.Store).Encrypted {
		cfg.History = "" // the file would have in the clear what the store hides
	}
	cfg.Model = ref.model
	cfg.Origin = func(model string) synth.Origin { return targetRef{path: ref.path, model: model}.origin() }
	cfg.Load = func(ctx context.Context, c *console.Console, model string) (console.Target, func(), error) {
		return in.reopen(ctx, c, targetRef{path: ref.path, model: model}, cfg.Store)
	}
	cfg.Sources = func(ctx context.Context) []string { return sourcesOf(ctx, ref.path) }
	cfg.Timeline = func(c *console.Console, res *synth.Result) error {
		return in.within(c).showTimeline(res, outputFile{}, console.IsTerminal(in.Out))
	}
	return chat.Run(ctx, cfg)
}
