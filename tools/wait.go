package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth"
)

// longestWait keeps a model's number of seconds well within a time.Duration.
const longestWait = 10 * 365 * 24 * time.Hour

type sleepArgs struct {
	Seconds *float64 `json:"seconds,omitempty" jsonschema:"how long to sleep" min:"0" max:"315360000"`
	Until   string   `json:"until,omitempty" jsonschema:"when to wake, with a time zone, such as 2030-01-31T09:00:00Z"`
}

type signalArgs struct {
	Name    string  `json:"name" jsonschema:"the signal's name"`
	Timeout float64 `json:"timeout_seconds,omitempty" jsonschema:"how long to wait at most; no limit if left out" min:"0" max:"315360000"`
}

// A signalResult tells a timeout from any value that a signal can have.
type signalResult struct {
	TimedOut bool            `json:"timed_out"`
	Value    json.RawMessage `json:"value,omitempty"`
}

func waits(tool string) bool { return tool == "sleep" || tool == "wait_for_signal" }

func sleepTool(Kit) synth.Tool {
	return synth.NewTool("sleep", "Wait for a number of seconds, or until a time. The wait may last for weeks.", sleep, synth.Group)
}

func waitForSignalTool(Kit) synth.Tool {
	return synth.NewTool("wait_for_signal",
		"Wait until another system sends the signal of this name, and get its value. The wait may last for weeks.", waitForSignal, synth.Group)
}

func sleep(ctx context.Context, a sleepArgs) (string, error) {
	moment, err := a.moment()
	if err != nil {
		return "", err
	}
	if err := synth.SleepUntil(ctx, "sleep", moment); err != nil {
		return "", err
	}
	return "The wait is over.", nil
}

func (a sleepArgs) moment() (time.Time, error) {
	switch {
	case a.Until == "" && a.Seconds != nil:
		return time.Now().Add(fromSeconds(*a.Seconds)), nil
	case a.Until == "" || a.Seconds != nil && *a.Seconds != 0:
		return time.Time{}, errors.New("give either seconds or until")
	}
	moment, err := time.Parse(time.RFC3339, a.Until)
	switch {
	case err != nil:
		return moment, fmt.Errorf("until is %.40q, and must be a time with its zone, such as 2030-01-31T09:00:00Z", a.Until)
	case time.Until(moment) > longestWait:
		return moment, errors.New("until is more than ten years away")
	}
	return moment, nil
}

func waitForSignal(ctx context.Context, a signalArgs) (signalResult, error) {
	value, err := synth.Await[json.RawMessage](ctx, a.Name, fromSeconds(a.Timeout))
	if errors.Is(err, synth.ErrTimeout) && ctx.Err() == nil {
		return signalResult{TimedOut: true}, nil
	}
	return signalResult{Value: value}, err
}

func fromSeconds(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
