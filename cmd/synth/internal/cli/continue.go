package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
)

func bindContinue(cmd *cobra.Command, goOn *bool) {
	cmd.Flags().BoolVarP(goOn, "continue", "c", false, "continue the target's latest conversation")
}

// findLastThread sets thread to a target's latest conversation, and an empty agent to that one's entrypoint.
func (in *invocation) findLastThread(ctx context.Context, ref targetRef, thread, agent *string) error {
	if *thread != "" {
		return console.Usage("Pass one of them.", "--continue and --thread do not go together")
	}
	ref, err := in.locate(ref)
	if err != nil {
		return err
	}
	db, err := in.existingStore(ctx)
	if err != nil {
		return err
	}
	last, err := console.LastConversation(ctx, db, ref.path)
	*thread, *agent = last.ID, cmp.Or(*agent, last.Agent)
	return err
}
