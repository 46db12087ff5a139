package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/client"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/erase"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func (in *invocation) eraseCommand() *cobra.Command {
	var labels []string
	var who erase.Who
	var yes, asJSON bool
	cmd := &cobra.Command{
		Use: "erase", Short: "Erase a person, or a whole tenant", Args: cobra.NoArgs,
		Example: "  synth erase --label user=ada --tenant acme\n  synth erase --tenant acme --yes",
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) error {
			if len(labels) == 0 && (in.tenant == "" || len(who.Scopes) > 0) || len(labels) > 1 {
				return console.Usage("Give one --label, such as user=ID, or --tenant alone for all of a tenant's data.", "say whom to erase")
			}
			whom := fmt.Sprintf("the whole tenant %q", in.tenant)
			if len(labels) == 1 {
				if who.Label, who.Value, _ = strings.Cut(labels[0], "="); who.Label == "" || who.Value == "" {
					return console.Usage("Write it as KEY=VALUE, such as user=ada.", "--label %q names nobody", labels[0])
				}
				whom = fmt.Sprintf("everything of %q", labels[0])
			}
			if err := in.confirm(ctx, yes, "Erase "+whom+" for good?"); err != nil {
				return err
			}
			erased, err := in.erase(ctx, db, who)
			if err != nil && erased == (client.Erased{}) {
				return err
			}
			if printErr := in.printErased(erased, asJSON); err == nil {
				err = printErr
			}
			return err
		}),
	}
	cmd.Flags().StringArrayVar(&labels, "label", nil, "the person, as the `key=value` that their runs are labelled with")
	cmd.Flags().StringArrayVar(&who.Scopes, "scope", nil, "erase this `scope` of memory too")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what was erased as JSON")
	return cmd
}

// confirm asks a person at a terminal, unless they have said yes already.
func (in *invocation) confirm(ctx context.Context, yes bool, question string) error {
	if !yes && in.Interactive() {
		asker := prompt.New(ctx, in.Console)
		asker.Confirm(question, &yes)
		if err := asker.Err(); err != nil {
			return err
		}
	}
	if !yes {
		return console.Usage("Add --yes to go ahead.", "%s Nothing was changed.", question)
	}
	return nil
}

// erase erases a person or, if who is empty, the tenant.
func (in *invocation) erase(ctx context.Context, db journal.Store, who erase.Who) (erased client.Erased, err error) {
	db = journal.WithAbilities(withLocalCopies{db}, journal.AbilitiesOf(db))
	if who.Label != "" {
		erased.Report, err = erase.Person(ctx, db, who)
		return erased, err
	}
	if erased.Report, err = erase.Tenant(ctx, db); err == nil {
		erased.Keys, err = server.RevokeTenant(ctx, in.wholeStore, in.tenant)
	}
	return erased, err
}

func (in *invocation) printErased(e client.Erased, asJSON bool) error {
	if asJSON {
		return in.PrintJSON(e)
	}
	if e == (client.Erased{}) {
		return in.Print("Nothing was found to erase. Check --label and --tenant.")
	}
	rows := [][]string{{"ERASED", "COUNT"}}
	names := []string{"runs", "runs that were cancelled first", "threads", "notes", "data", "other entries", "runs made anonymous in the ledger", "keys"}
	for i, count := range []int{e.Runs, e.Cancelled, e.Threads, e.Notes, e.Data, e.Other, e.Accounts, e.Keys} {
		if count > 0 {
			rows = append(rows, []string{names[i], fmt.Sprint(count)})
		}
	}
	return in.table(rows)
}
