package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/internal/view/runfile"
	"github.com/synth/synth/journal"
)

func (in *invocation) runsCommand() *cobra.Command {
	return group("runs", "List, inspect, fork, signal, cancel, undo, export and delete runs",
		in.listCommand(), in.showCommand(), in.forkCommand(), in.signalCommand(), in.cancelCommand(), in.undoCommand(), in.checkCommand(),
		in.exportCommand(), in.datasetCommand(), in.importCommand(), in.removeCommand(), in.pruneCommand(),
	)
}

// withStore is the body of a command that works on what is already stored.
func (in *invocation) withStore(body func(ctx context.Context, db journal.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		db, err := in.existingStore(cmd.Context())
		if err != nil {
			return err
		}
		return body(cmd.Context(), db, args)
	}
}

func (in *invocation) forkCommand() *cobra.Command {
	var at synth.ForkPoint
	var asJSON bool
	cmd := &cobra.Command{
		Use: "fork RUN_ID", Short: "Copy a run up to a step, as a new run to resume", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			original, err := synth.Load(ctx, db, args[0])
			if err != nil {
				return err
			}
			res, err := synth.Fork(ctx, db, args[0], at)
			if err == nil && original.Eval != "" {
				in.Say(console.Yellow, "The original belongs to an eval. The fork is an ordinary run: people can approve its calls, and they really run.")
			}
			return in.printNewRun(res, err, asJSON)
		}),
	}
	cmd.Flags().StringVar(&at.Step, "at", "", "the first `step` not to copy, as `runs show` names it")
	cmd.Flags().Func("input", "edit that step's input, or the run's, to be this `text` or JSON", func(text string) error {
		at.Input = text
		return nil
	})
	cmd.Flags().StringVar(&at.RunID, "run-id", "", "the new run's `id`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the new run as JSON")
	return cmd
}

func (in *invocation) printNewRun(res *synth.Result, err error, asJSON bool) error {
	if err != nil {
		return err
	}
	if !res.Status.Final() {
		in.Say(console.Dim, "To run it: %s", in.resumeLine(res.RunID))
	}
	if asJSON {
		return in.PrintJSON(res)
	}
	return in.Print(res.RunID)
}

// eachRun returns a command that does one thing to each run that it is given.
func (in *invocation) eachRun(use, short, done string, do func(context.Context, journal.Store, string) error) *cobra.Command {
	return &cobra.Command{
		Use: use + " RUN_ID...", Short: short, Args: cobra.MinimumNArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, ids []string) (failed error) {
			for _, id := range ids {
				err := do(ctx, db, id)
				failed = errors.Join(failed, err)
				if err == nil {
					in.Say(console.Plain, "%s %s", done, id)
				}
			}
			return failed
		}),
	}
}

func (in *invocation) cancelCommand() *cobra.Command {
	return in.eachRun("cancel", "End runs for good", "Cancelled", func(ctx context.Context, db journal.Store, id string) error {
		if err := synth.Cancel(ctx, db, id); err != nil {
			return err
		}
		res, err := synth.Load(ctx, db, id)
		if err != nil {
			return err
		}
		if res.Status == journal.Queued {
			in.Say(console.Yellow, "Run %s is to be undone. A server on this store does that. Without one: %s", id, in.commandLine("runs undo", id))
		}
		if res.Status.Final() {
			in.DescribePending(res, in.commandLine)
		}
		return nil
	})
}

func (in *invocation) removeCommand() *cobra.Command {
	return in.eachRun("rm", "Delete runs", "Deleted", func(ctx context.Context, db journal.Store, id string) error {
		head, err := db.Head(ctx, id)
		if err != nil || head.Kind != journal.RunLog {
			_, loadErr := synth.Load(ctx, db, id) // it says best what is wrong
			return cmp.Or(loadErr, err)
		}
		if head.Labels[synth.InDoubtLabel] != "" {
			return fault.New(synth.ErrConflict, "run", "Settle it with synth resume, and delete the run then.", "run %q has a write in doubt", id)
		}
		return deleteLog(ctx, db, id)
	})
}

func (in *invocation) pruneCommand() *cobra.Command {
	var olderThan string
	var statuses []string
	var dryRun bool
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete old runs that have ended", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) error {
			age, err := yamlkeys.Duration(olderThan)
			if err != nil || age < 0 {
				return console.Usage("Write it with a unit, such as 12h or 30d.", "--older-than %q is not a length of time", olderThan)
			}
			q := journal.Query{Before: time.Now().Add(-age), Limit: 500}
			if q.Status, err = parseStatuses(statuses); err != nil {
				return err
			}
			count, err := prune(ctx, db, q, dryRun)
			in.Say(console.Plain, "Runs %s: %d", map[bool]string{false: "deleted", true: "that would be deleted"}[dryRun], count)
			return err
		}),
	}
	cmd.Flags().StringVar(&olderThan, "older-than", "30d", "how long a run has been left alone, as a `duration`")
	cmd.Flags().StringSliceVar(&statuses, "status", []string{"done", "cancelled", "undone"}, "the `statuses` to delete")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "count, and delete nothing")
	return cmd
}

// undoIsUnfinished reports whether undoing a run again could take back more of its writes.
func undoIsUnfinished(ctx context.Context, db journal.Store, head journal.Head) (bool, error) {
	if head.Status != journal.Undone {
		return false, nil
	}
	res, err := synth.Load(ctx, db, head.ID)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(res.Leftovers, func(left synth.Leftover) bool { return left.Reason != "no_undo" }), nil
}

func prune(ctx context.Context, db journal.Store, q journal.Query, dryRun bool) (int64, error) {
	if err := synth.Upgrade(ctx, db); err != nil {
		return 0, err
	}
	var count atomic.Int64
	for cutoff := q.Before; ; {
		heads, err := db.List(ctx, q)
		if err != nil || len(heads) == 0 {
			return count.Load(), err
		}
		var deleting errgroup.Group // deletions that arrive together share the work of erasing
		deleting.SetLimit(100)
		for _, head := range heads {
			q.Before, q.BeforeID = head.Created, head.ID
			if head.Updated.After(cutoff) || head.Labels[synth.InDoubtLabel] != "" { // a write in doubt must reach a person
				continue
			}
			deleting.Go(func() (err error) {
				if unfinished, err := undoIsUnfinished(ctx, db, head); unfinished || err != nil {
					return err
				}
				if !dryRun {
					err = deleteLog(ctx, db, head.ID)
				}
				if errors.Is(err, journal.ErrConflict) || errors.Is(err, journal.ErrNotFound) { // in use, or gone already
					return nil
				}
				if err == nil {
					count.Add(1)
				}
				return err
			})
		}
		if err := deleting.Wait(); err != nil {
			return count.Load(), err
		}
	}
}

func parseStatuses(words []string) ([]journal.Status, error) {
	known := journal.Statuses()
	var statuses []journal.Status
	for _, word := range words {
		status := journal.Status(strings.ToLower(strings.TrimSpace(word)))
		if !slices.Contains(known, status) {
			return nil, console.Usage(fmt.Sprintf("Use any of %v.", known), "there is no status %q", word)
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func (in *invocation) importCommand() *cobra.Command {
	var id string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Store a run that was exported", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := in.readFile(args[0])
			if err != nil {
				return err
			}
			file, err := runfile.Decode(data)
			if err != nil {
				return console.Usage("Give a file that `synth runs export` wrote.", "%s: %v", args[0], err)
			}
			db, err := in.openStore(cmd.Context())
			if err != nil {
				return err
			}
			res, err := synth.Import(cmd.Context(), db, cmp.Or(id, file.RunID), file.Journal())
			return in.printNewRun(res, err, asJSON)
		},
	}
	cmd.Flags().StringVar(&id, "run-id", "", "store it under this `id`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run as JSON")
	return cmd
}

// readFile returns the text of a file, or of stdin for "-", as UTF-8.
func (in *invocation) readFile(path string) ([]byte, error) {
	source := in.In
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, console.Usage("Check the path.", "%v", err)
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(utf8text.Reader(source))
}
