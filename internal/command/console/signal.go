package console

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/journal"
)

// SignalFlags are the flags of the command that sends a run a signal.
type SignalFlags struct {
	key    string
	asJSON bool
}

// Bind adds the flags.
func (f *SignalFlags) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&f.key, "key", "", "makes it safe to send again: a run takes each name and `key` once")
	flags.BoolVar(&f.asJSON, "json", false, "print the run as JSON")
}

// Send sends the signal that args describe: a run's id, a name, and optionally a value.
func (f *SignalFlags) Send(ctx context.Context, c *Console, db journal.Store, args []string, line CommandLine) error {
	signal := synth.Signal{Name: args[1], Key: f.key}
	if len(args) > 2 {
		value, err := c.signalValue(args[2])
		if err != nil {
			return err
		}
		signal.Value = value
	}
	res, err := synth.SendSignal(ctx, db, args[0], signal)
	if err != nil {
		return err
	}
	c.Say(Plain, "Run %s has the signal %q, and is %s.", res.RunID, signal.Name, res.Status)
	if slices.ContainsFunc(res.Waits, func(w synth.Wait) bool {
		return w.Signal == signal.Name && !w.Until.IsZero() && w.Until.Before(time.Now())
	}) {
		c.Say(Plain, "It came too late for the wait that is open, which times out when the run goes on.")
	}
	if res.Status == journal.Queued {
		c.Say(Plain, "A server on this store goes on with it. Without one: %s", line("resume", res.RunID))
	}
	c.DescribeWaits(res, line)
	if f.asJSON {
		return c.PrintJSON(res)
	}
	return nil
}

// signalValue returns the JSON that an argument holds, or that is on stdin for "-".
func (c *Console) signalValue(arg string) (json.RawMessage, error) {
	data := []byte(arg)
	if arg == "-" {
		var err error
		if data, err = readBounded(utf8text.Reader(c.In), "stdin"); err != nil {
			return nil, err
		}
	}
	var value json.RawMessage
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, Usage(`Write text in double quotes, as in '"arrived"'.`, "the signal's value is not JSON: %v", err)
	}
	return value, nil
}
