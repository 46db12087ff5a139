package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
)

func (in *invocation) runCommand() *cobra.Command {
	var ref targetRef
	var flags console.RunFlags
	var goOn bool
	display := console.Display{Command: in.commandLine}
	cmd := &cobra.Command{
		Use: "run TARGET [PROMPT]", Short: "Run an agent on a prompt", Args: cobra.MinimumNArgs(1),
		Example: "  synth run agent.yaml \"Where is order 17?\"\n  git diff | synth run reviewer.yaml --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			ref.path = args[0]
			req, err := flags.Request(cmd.Context(), in.Console, args[1:])
			var target console.Target
			if err = cmp.Or(display.Check(), err); err == nil && goOn {
				err = in.findLastThread(cmd.Context(), ref, &req.ThreadID, &req.Agent)
			}
			if err == nil {
				target, err = in.startTarget(cmd.Context(), ref)
			}
			if err != nil {
				return in.Refuse(err, display)
			}
			return in.Drive(cmd.Context(), target, req, display)
		},
	}
	flags.Bind(cmd.Flags())
	bindContinue(cmd, &goOn)
	display.Bind(cmd.Flags())
	ref.bind(cmd)
	return cmd
}

func (t *targetRef) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&t.model, "model", "", "use the model of this `name` in place of the target's")
}

// startTarget locates a target and opens it with the store.
func (in *invocation) startTarget(ctx context.Context, ref targetRef) (console.Target, error) {
	ref, err := in.locate(ref)
	if err != nil {
		return nil, err
	}
	db, err := in.openStore(ctx)
	if err != nil {
		return nil, err
	}
	return in.openSaved(ctx, ref, db)
}

func (in *invocation) resumeCommand() *cobra.Command {
	var ref targetRef
	var flags console.AnswerFlags
	display := console.Display{Command: in.commandLine}
	cmd := &cobra.Command{
		Use: "resume RUN_ID", Short: "Go on with a run that is paused, waiting, interrupted or failed", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := in.existingStore(cmd.Context())
			if err = cmp.Or(display.Check(), err); err != nil {
				return in.Refuse(err, display)
			}
			target, run, err := in.targetOf(cmd.Context(), db, args[0], ref)
			if err != nil {
				return in.Refuse(err, display)
			}
			display.Before = run.Status
			return in.Drive(cmd.Context(), target, host.Request{Agent: run.Name, RunID: run.RunID, Answers: flags.Answers}, display)
		},
	}
	cmd.Flags().StringVar(&ref.path, "target", "", "the run's `TARGET`, if it has moved")
	flags.Bind(cmd.Flags())
	display.Bind(cmd.Flags())
	ref.bind(cmd)
	return cmd
}

// targetOf opens the target that a stored run began with, unless ref says otherwise.
func (in *invocation) targetOf(ctx context.Context, db journal.Store, runID string, ref targetRef) (console.Target, *synth.Result, error) {
	run, err := synth.Load(ctx, db, runID)
	if err != nil {
		return nil, nil, err
	}
	recorded := ref.path == ""
	ref = targetRef{path: cmp.Or(ref.path, run.Origin.Target), model: cmp.Or(ref.model, run.Origin.Overrides["model"]), name: run.Name}
	if ref.path == "" {
		return nil, nil, console.Usage("Name it with --target.", "run %q does not say which target it belongs to", runID)
	}
	located, err := in.locate(ref)
	if err != nil && recorded {
		err = console.Usage("If the target has moved, name it with --target.", "%v", err)
	}
	if err != nil {
		return nil, nil, err
	}
	target, err := in.openSaved(ctx, located, db)
	return target, run, err
}
