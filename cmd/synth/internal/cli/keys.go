package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func (in *invocation) keysCommand() *cobra.Command {
	return group("keys", "Create, list and revoke the API keys of a store's servers", in.createKeyCommand(), in.listKeysCommand(), &cobra.Command{
		Use: "revoke NAME", Short: "Remove a key", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			return server.RevokeKey(ctx, db, args[0])
		}),
	}, &cobra.Command{
		Use: "reset", Short: "Serve on loopback without a key again, after the last one was revoked", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) error {
			return server.ResetKeys(ctx, db)
		}),
	})
}

func (in *invocation) createKeyCommand() *cobra.Command {
	var words []string
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a key, and print it this once", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := in.openStore(cmd.Context())
			if err != nil {
				return err
			}
			var scopes []server.Scope
			for _, word := range words {
				scopes = append(scopes, server.Scope(strings.ToLower(strings.TrimSpace(word))))
			}
			secret, err := server.CreateKey(cmd.Context(), db, args[0], scopes...)
			if err != nil {
				return err
			}
			in.Say(console.Dim, "Only its hash is stored. Servers on this store now require a key.")
			return in.Print(secret)
		},
	}
	cmd.Flags().StringSliceVar(&words, "scopes", []string{"read", "run"}, "any of read, run, approve and deploy")
	return cmd
}

func (in *invocation) listKeysCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List keys", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) error {
			keys, err := server.Keys(ctx, db)
			if err != nil {
				return err
			}
			if asJSON {
				return in.PrintJSON(keys)
			}
			rows := [][]string{{"NAME", "SCOPES", "CREATED"}}
			for _, key := range keys {
				rows = append(rows, []string{key.Name, strings.Trim(fmt.Sprint(key.Scopes), "[]"), key.Created.Local().Format("2006-01-02")})
			}
			return in.table(rows)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}
