package synth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A Replay is a recorded run that supplies the results of a new one. Tests usually
// get one from a file, through synthtest.Recording.
type Replay struct {
	// Journal holds the records of the recorded run. See [Result.Journal].
	Journal []journal.Record
	// LiveTools runs tools and steps, rather than giving their recorded results.
	LiveTools bool
}

// WithReplay starts a new run that calls no model and asks no person, but takes their
// replies from a recorded run. If the code asks for anything other than what was
// recorded, the run fails with [ErrDiverged].
//
// The run has the recorded labels, caller and tenant, and a nil input means the recorded one.
func WithReplay(replay Replay) Option { return func(o *options) { o.replay = &replay } }

// copyRecordedSetting gives a replay what the recorded run had, where its options do not say otherwise.
func copyRecordedSetting(header, recorded *record.Header, withHistory bool) {
	if header.Schema == nil {
		header.Schema = recorded.Schema
	}
	header.Origin.Caller = cmp.Or(header.Origin.Caller, recorded.Origin.Caller)
	if recorded.Labels != nil {
		labels := maps.Clone(recorded.Labels)
		maps.Copy(labels, header.Labels)
		header.Labels = labels
	}
	if header.ClientTools == nil {
		header.ClientTools = recorded.ClientTools
	}
	if withHistory {
		header.Unread, header.Route = recorded.Unread, recorded.Route
		header.History, header.ThreadLen = recorded.History, recorded.ThreadLen
	}
}

// expects reports whether the journal, or the recording that is being replayed, has a step at key.
func (r *run) expects(key string) bool { return r.Lookup(key).Step != nil || r.recording.Has(key) }

// recordingRepeats reports whether the recording that is being replayed has an attempt at
// key with the same messages. If they differ, the loop had changed them after the failure.
func (r *run) recordingRepeats(key string, input json.RawMessage) bool {
	if !r.recording.Has(key) {
		return false
	}
	var recorded, present requestDigests
	_ = json.Unmarshal(r.recording.Tree.Step(key).Input, &recorded) // a damaged one differs
	_ = json.Unmarshal(input, &present)                             // this package has just encoded it
	return recorded.Messages == present.Messages
}

// requestDifference describes how two inputs of a model step differ, or returns "".
func requestDifference(recorded, present json.RawMessage) string {
	var was, now requestDigests
	_ = json.Unmarshal(recorded, &was) // a damaged one differs in everything
	_ = json.Unmarshal(present, &now)  // this package has just encoded it
	var report strings.Builder
	if was.Instructions != now.Instructions {
		fmt.Fprintf(&report, "\n  instructions were: %q\n  and are now:       %q", was.InstructionsText, now.InstructionsText)
	}
	if was.Tools != now.Tools {
		fmt.Fprintf(&report, "\n  a tool's name, description or schema changed; tools were %v, and are now %v", was.ToolNames, now.ToolNames)
	}
	if was.Messages != now.Messages {
		report.WriteString("\n  the messages changed: the input, a note or a tool's result")
	}
	if was.Settings != now.Settings {
		report.WriteString("\n  the settings or the output schema changed")
	}
	if report.Len() == 0 {
		return ""
	}
	return "the request differs from the recorded one" + report.String()
}
