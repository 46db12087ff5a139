package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store"
	"github.com/synth/synth/store/encrypted"
)

func (in *invocation) storeCommand() *cobra.Command {
	return group("store", "Encrypt the store, and rotate its key", &cobra.Command{
		Use: "encrypt NEW_STORE", Short: "Copy the store into a new one that is encrypted with SYNTH_STORE_KEY", Args: cobra.ExactArgs(1),
		Example: "  export SYNTH_STORE_KEY=$(openssl rand -base64 32)\n  synth store encrypt encrypted.db --store runs.db",
		RunE:    func(cmd *cobra.Command, args []string) error { return in.encrypt(cmd.Context(), args[0]) },
	}, &cobra.Command{
		Use: "rotate-key", Short: "Make the first key in SYNTH_STORE_KEY the only one that opens the store", Args: cobra.NoArgs,
		Example: "  SYNTH_STORE_KEY=$NEW,$OLD synth store rotate-key",
		RunE:    func(cmd *cobra.Command, _ []string) error { return in.rotateKey(cmd.Context()) },
	})
}

// openWithoutKey opens an existing store as it lies, and returns the keys for it.
func (in *invocation) openWithoutKey(ctx context.Context) (journal.Store, encrypted.Keys, error) {
	keys, address := encrypted.FromEnv(), in.storeAddress()
	switch {
	case keys == nil:
		return nil, nil, console.Usage("Set it to the output of `openssl rand -base64 32`, and keep a copy.", "SYNTH_STORE_KEY is not set")
	case in.tenant != "":
		return nil, nil, console.Usage("Leave out --tenant.", "a store is encrypted as a whole")
	}
	if err := checkExists(address); err != nil {
		return nil, nil, err
	}
	db, err := store.OpenWithKeys(ctx, address, nil)
	if err == nil {
		in.cleanups = append(in.cleanups, db.Close)
	}
	return db, keys, err
}

func (in *invocation) encrypt(ctx context.Context, address string) error {
	from, keys, err := in.openWithoutKey(ctx)
	if err != nil {
		return err
	}
	if address == in.storeAddress() {
		return console.Usage("Name a new file or database.", "a store cannot be copied into itself")
	}
	if _, err := from.List(ctx, journal.Query{Limit: 1}); errors.Is(err, journal.ErrConfig) { // it is encrypted already, and the copy gets new data keys
		if from, err = encrypted.Open(ctx, from, keys); err != nil {
			return err
		}
	}
	to, err := store.OpenWithKeys(ctx, address, keys)
	if err != nil {
		return err
	}
	in.cleanups = append(in.cleanups, to.Close)
	copied, err := store.Copy(ctx, from, to)
	if err != nil {
		return err
	}
	in.Say(console.Plain, "Copied %d runs, %d threads and %d other entries into %s.", copied.Runs, copied.Threads, copied.Entries, redacted(address))
	in.Say(console.Yellow, "%s is as it was. Use the new store in its place, and then delete it and its backups.", redacted(in.storeAddress()))
	return nil
}

func (in *invocation) rotateKey(ctx context.Context) error {
	db, keys, err := in.openWithoutKey(ctx)
	if err == nil {
		err = encrypted.Rotate(ctx, db, keys)
	}
	if err == nil {
		in.Say(console.Plain, "Only the first key in SYNTH_STORE_KEY opens the store now.")
	}
	return err
}
