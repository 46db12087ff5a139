package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host/bases"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
)

// A knowledgeCall is one use of a subcommand of synth knowledge.
type knowledgeCall struct {
	*invocation
	bases.Bases
	db     journal.Store
	agent  string
	limit  int
	asJSON bool
}

func (in *invocation) knowledgeCommand() *cobra.Command {
	k := &knowledgeCall{invocation: in}
	subcommand := func(use, short string, args cobra.PositionalArgs, do func(ctx context.Context, rest []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			if err := k.openBases(cmd.Context(), args[0]); err != nil {
				return err
			}
			return do(cmd.Context(), args[1:])
		}}
	}
	search := subcommand("search TARGET QUERY", "Print the passages that the agent would get", cobra.MinimumNArgs(2), k.search)
	search.Flags().IntVar(&k.limit, "limit", 0, "how many passages to print (default 5)")
	cmd := group("knowledge", "Sync, list and search a target's documents",
		subcommand("sync TARGET", "Bring the index in step with the files", cobra.ExactArgs(1), k.sync),
		subcommand("list TARGET", "List the documents, as of the last sync", cobra.ExactArgs(1), k.list),
		search)
	cmd.PersistentFlags().BoolVar(&k.asJSON, "json", false, "print JSON")
	cmd.PersistentFlags().StringVar(&k.agent, "agent", "", "the entrypoint's `name`, if the target has several")
	return cmd
}

func (k *knowledgeCall) openBases(ctx context.Context, path string) error {
	ref, err := k.locate(targetRef{path: path})
	if err != nil {
		return err
	}
	if k.db, err = k.openStore(ctx); err != nil {
		return err
	}
	runners, err := k.runners(ctx, ref)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(runners, func(r synth.Runner) bool { return k.agent == "" || r.Describe().Name == k.agent })
	if at < 0 {
		return console.Usage("Check its name.", "the target has no entrypoint %q", k.agent)
	}
	if k.Bases, err = bases.Of(runners[at]); err != nil {
		return console.Usage(synth.AsError(err).Suggestion, "%s", synth.AsError(err).Message)
	}
	return nil
}

// runners does not ask whether the target is ready to run, since no model is called.
func (k *knowledgeCall) runners(ctx context.Context, ref targetRef) ([]synth.Runner, error) {
	if program.Is(ref.path) {
		p, err := k.startProgram(ctx, ref, k.db)
		if err != nil {
			return nil, err
		}
		return p.Runners(), nil
	}
	file, err := k.loadFile(ctx, ref, k.db)
	if err != nil {
		return nil, err
	}
	return flow.Entrypoints(file.Runner), nil
}

func (k *knowledgeCall) sync(ctx context.Context, _ []string) error {
	report, err := k.Sync(ctx, k.db)
	if err != nil {
		return err
	}
	if k.asJSON {
		return k.PrintJSON(report)
	}
	for _, d := range report.Unreadable {
		k.Say(console.Yellow, "Warning: %s: %s", d.File, d.Problem)
	}
	if report.Ignored > 0 {
		k.Say(console.Dim, "Files of other types, which were ignored: %d", report.Ignored)
	}
	return k.Print(fmt.Sprintf("%d added, %d changed, %d removed, %d unchanged, %d unreadable; %d passages",
		report.Added, report.Changed, report.Removed, report.Unchanged, len(report.Unreadable), report.Passages))
}

func (k *knowledgeCall) list(ctx context.Context, _ []string) error {
	documents, err := k.Documents(ctx, k.db)
	switch {
	case err != nil:
		return err
	case k.asJSON:
		return k.PrintJSON(documents)
	case len(documents) == 0:
		k.Say(console.Dim, "There are no documents. Run synth knowledge sync if you have added some.")
		return nil
	}
	rows := [][]string{{"FILE", "PASSAGES", "TITLE", "PROBLEM"}}
	for _, d := range documents {
		rows = append(rows, []string{d.File, strconv.Itoa(d.Passages), cmp.Or(d.Title, "-"), cmp.Or(d.Problem, "-")})
	}
	return k.table(rows)
}

func (k *knowledgeCall) search(ctx context.Context, words []string) error {
	passages, err := k.Search(ctx, k.db, strings.Join(words, " "), k.limit)
	switch {
	case err != nil:
		return err
	case k.asJSON:
		return k.PrintJSON(passages)
	case len(passages) == 0:
		k.Say(console.Dim, "No passage has any of those words.")
		return nil
	}
	blocks := make([]string, len(passages))
	for i, p := range passages {
		blocks[i] = placeOf(p) + "\n  " + strings.ReplaceAll(p.Text, "\n", "\n  ")
	}
	return k.Print(strings.Join(blocks, "\n\n"))
}

func placeOf(p knowledge.Passage) string {
	place := p.File
	if p.Page > 0 {
		place += ", page " + strconv.Itoa(p.Page)
	}
	if p.Heading != "" {
		place += ": " + p.Heading
	}
	return place
}
