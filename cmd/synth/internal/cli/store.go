package cli

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store"
)

func (in *invocation) storeAddress() string {
	return cmp.Or(in.storeURL, os.Getenv("SYNTH_STORE"), console.FindStore())
}

// openStore opens the store until the command ends.
func (in *invocation) openStore(ctx context.Context) (journal.Store, error) {
	return in.open(ctx, in.storeAddress())
}

// existingStore is openStore for a command that would leave a new store empty: it creates none.
func (in *invocation) existingStore(ctx context.Context) (journal.Store, error) {
	if _, err := os.Stat(console.FindStore()); os.IsNotExist(err) && in.storeAddress() == console.FindStore() {
		return in.open(ctx, "memory:")
	}
	if err := checkExists(in.storeAddress()); err != nil {
		return nil, err
	}
	return in.openStore(ctx)
}

// checkExists refuses an address that names a file which is not there.
func checkExists(address string) error {
	if !strings.Contains(address, ":") && !strings.Contains(address, "=") {
		if _, err := os.Stat(address); os.IsNotExist(err) {
			return console.Usage("Check --store and SYNTH_STORE.", "there is no store at %s", address)
		}
	}
	return nil
}

// open returns the view of the tenant that --tenant names, if it names one.
func (in *invocation) open(ctx context.Context, address string) (journal.Store, error) {
	if err := journal.CheckTenant(in.tenant); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, db.Close)
	if ignore := filepath.Join(filepath.Dir(console.FindStore()), ".gitignore"); address == console.FindStore() {
		if _, err := os.Stat(ignore); err != nil {
			_ = os.WriteFile(ignore, []byte("*\n"), 0o600) // a courtesy: journals hold private text
		}
	}
	in.wholeStore = db
	if in.tenant != "" {
		return journal.Tenant(db, in.tenant), nil
	}
	return db, nil
}

// resumeLine returns the command that goes on with a run.
func (in *invocation) resumeLine(runID string) string { return in.commandLine("resume", runID) }

// commandLine is a [console.CommandLine].
func (in *invocation) commandLine(command, runID string) string {
	line := "synth " + command + " " + console.Quote(runID)
	if in.storeURL != "" {
		line += " --store " + console.Quote(redacted(in.storeURL))
	}
	if in.tenant != "" {
		line += " --tenant " + console.Quote(in.tenant)
	}
	return line
}

// redacted returns a store's address without its password.
func redacted(address string) string {
	parsed, err := url.Parse(address)
	if scheme, _, isURL := strings.Cut(address, "://"); err != nil && isURL {
		return scheme + "://…"
	}
	if err != nil || parsed.Host == "" && !parsed.Query().Has("password") {
		return address
	}
	query := parsed.Query()
	query.Del("password")
	parsed.RawQuery = query.Encode()
	return parsed.Redacted()
}
