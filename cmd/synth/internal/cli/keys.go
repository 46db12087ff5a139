package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func (in *invocation) keysCommand() *cobra.Command {
	return group("keys", "Create, list and revoke the API keys of a store's servers", in.createKeyCommand(), in.listKeysCommand(), &cobra.Command{
		Use: "revoke NAME", Short: "Remove a key", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, _ journal.Store, args []string) error {
			return server.RevokeKey(ctx, in.wholeStore, strings.TrimPrefix(in.tenant+"/"+args[0], "/"))
		}),
	}, &cobra.Command{
		Use: "reset", Short: "Serve on loopback without a key again, after the last one was revoked", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, _ journal.Store, _ []string) error {
			return server.ResetKeys(ctx, in.wholeStore)
		}),
	})
}

func (in *invocation) createKeyCommand() *cobra.Command {
	var words []string
	var operator bool
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a key, and print it this once", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := in.openStore(cmd.Context()); err != nil {
				return err
			}
			var scopes []server.Scope
			for _, word := range words {
				scopes = append(scopes, server.Scope(strings.ToLower(strings.TrimSpace(word))))
			}
			secret, err := server.AddKey(cmd.Context(), in.wholeStore, server.Key{Name: args[0], Scopes: scopes, Tenant: in.tenant, Operator: operator})
			if err != nil {
				return err
			}
			in.Say(console.Dim, "Only its hash is stored. Servers on this store now require a key.")
			return in.Print(secret)
		},
	}
	cmd.Flags().StringSliceVar(&words, "scopes", []string{"read", "run"}, "any of read, run, approve, deploy and erase")
	cmd.Flags().BoolVar(&operator, "operator", false, "let the key work on any tenant")
	return cmd
}

func (in *invocation) listKeysCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List keys", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, _ journal.Store, _ []string) error {
			keys, err := server.Keys(ctx, in.wholeStore)
			if err != nil {
				return err
			}
			keys = slices.DeleteFunc(keys, func(key server.Key) bool { return in.tenant != "" && key.Tenant != in.tenant })
			if asJSON {
				return in.PrintJSON(keys)
			}
			rows := [][]string{{"NAME", "SCOPES", "CREATED", "TENANT"}}
			for _, key := range keys {
				tenant := cmp.Or(key.Tenant, "-")
				if key.Operator {
					tenant = "(any)"
				}
				rows = append(rows, []string{key.Name, strings.Trim(fmt.Sprint(key.Scopes), "[]"), key.Created.Local().Format("2006-01-02"), tenant})
			}
			return in.table(rows)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}
