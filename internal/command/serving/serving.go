// Package serving holds what `synth serve` and a Go program's own serve command share.
package serving

import (
	"cmp"
	"context"
	"log/slog"
	"os"

	"github.com/spf13/pflag"

	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/server"
)

// Flags set a server's configuration.
type Flags struct {
	Addr string

	set                server.Config
	bodyMiB, bundleMiB int64
	logJSON, verbose   bool
	temporal           string
	driver             server.Driver
}

// BindWorker adds the flags of a process that drives runs.
func (f *Flags) BindWorker(flags *pflag.FlagSet) {
	flags.IntVar(&f.set.Workers, "workers", 0, "the most runs to drive at once; -1 for none (default 5000)")
	flags.StringVar(&f.temporal, "temporal", "", "have the Temporal at this `HOST:PORT[/NAMESPACE]` schedule runs (default $SYNTH_TEMPORAL)")
	flags.DurationVar(&f.set.Drain, "drain", 0, "how long open steps may go on after SIGTERM (default 25s)")
	flags.DurationVar(&f.set.RetryFor, "retry-for", 0, "how long a run waits out a provider's or the store's outage; -1s for not at all (default 1h)")
	flags.Func("retention", "delete runs and threads this `long` after they end, such as 30d (default never)", func(text string) (err error) {
		f.set.Retention, err = yamlkeys.Duration(text)
		return err
	})
	flags.StringArrayVar(&f.set.Webhooks, "webhook", nil, "tell this `URL` when a run pauses or ends, signed with $SYNTH_WEBHOOK_SECRET")
	flags.BoolVar(&f.logJSON, "log-json", false, "write the log as JSON")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log every request")
}

// Bind adds the flags of a server that listens at addr unless told otherwise.
func (f *Flags) Bind(flags *pflag.FlagSet, addr string) {
	f.BindWorker(flags)
	flags.StringVar(&f.Addr, "addr", addr, "the `HOST:PORT` to listen on")
	flags.StringSliceVar(&f.set.AllowHosts, "allow-host", nil, "answer to this host `name` too")
	flags.StringSliceVar(&f.set.AllowOrigins, "allow-origin", nil, "let pages from this `origin` call the server")
	flags.Int64Var(&f.bodyMiB, "max-body", 0, "the largest request, in `MiB` (default 32)")
	flags.Int64Var(&f.bundleMiB, "max-bundle", 0, "the largest bundle, in `MiB` (default 128)")
	flags.IntVar(&f.set.Limits.MaxQueue, "max-queue", 0, "the most runs that may wait for a worker (default 10000)")
	flags.IntVar(&f.set.Limits.MaxRate, "max-rate", 0, "requests a second for each key (default 5000)")
}

// Apply returns cfg with the flags that were given, SYNTH_API_KEY and SYNTH_WEBHOOK_SECRET.
func (f *Flags) Apply(c *console.Console, cfg server.Config) server.Config {
	cfg.APIKey = cmp.Or(cfg.APIKey, os.Getenv("SYNTH_API_KEY"))
	cfg.Webhooks = append(f.set.Webhooks, cfg.Webhooks...)
	cfg.WebhookSecret = cmp.Or(cfg.WebhookSecret, os.Getenv("SYNTH_WEBHOOK_SECRET"))
	cfg.Workers, cfg.Drain = cmp.Or(f.set.Workers, cfg.Workers), cmp.Or(f.set.Drain, cfg.Drain)
	cfg.RetryFor, cfg.Retention = cmp.Or(f.set.RetryFor, cfg.RetryFor), cmp.Or(f.set.Retention, cfg.Retention)
	cfg.AllowHosts, cfg.AllowOrigins = append(f.set.AllowHosts, cfg.AllowHosts...), append(f.set.AllowOrigins, cfg.AllowOrigins...)
	l := &cfg.Limits
	l.MaxBody, l.MaxBundle = cmp.Or(f.bodyMiB<<20, l.MaxBody), cmp.Or(f.bundleMiB<<20, l.MaxBundle)
	l.MaxQueue, l.MaxRate = cmp.Or(f.set.Limits.MaxQueue, l.MaxQueue), cmp.Or(f.set.Limits.MaxRate, l.MaxRate)
	options := &slog.HandlerOptions{}
	if f.verbose {
		options.Level = slog.LevelDebug
	}
	if f.logJSON {
		cfg.Logger = slog.New(slog.NewJSONHandler(c.Err, options))
	} else if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.NewTextHandler(c.Err, options))
	}
	return cfg
}

// Connect gives cfg the driver that --temporal names, if it names one, until Close.
func (f *Flags) Connect(ctx context.Context, cfg *server.Config, dial func(context.Context, string) (server.Driver, error)) (err error) {
	switch address := cmp.Or(f.temporal, os.Getenv("SYNTH_TEMPORAL")); {
	case address == "":
	case dial == nil:
		err = console.Usage("Set app.Config.Driver to temporal.Dial.", "this program has no way to reach Temporal")
	default:
		f.driver, err = dial(ctx, address)
		cfg.Driver = f.driver
	}
	return err
}

// Close ends what Connect began.
func (f *Flags) Close() error {
	if f.driver != nil {
		return f.driver.Close()
	}
	return nil
}

// Serve listens, says where, and serves until ctx ends. It closes the server.
func (f *Flags) Serve(ctx context.Context, c *console.Console, srv *server.Server) error {
	defer srv.Close()
	listener, err := srv.Listen(ctx, f.Addr)
	if err != nil {
		return err
	}
	c.Say(console.Plain, "Listening on http://%s", listener.Addr())
	return srv.Serve(ctx, listener)
}

// Work drives runs until ctx ends, and then drains.
func (f *Flags) Work(ctx context.Context, c *console.Console, srv *server.Server) error {
	c.Say(console.Plain, "Waiting for runs")
	<-ctx.Done()
	return srv.Close()
}
