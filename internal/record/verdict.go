package record

import (
	"encoding/json"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// upgradeVerdict reads a verdict of format 1 as today's. That format says "block" also of an
// answer that was verified in the background, after it had gone out. Such a verdict is a severe flag.
func (t *Tree) upgradeVerdict(runner *Step) {
	if runner == nil || !runner.End.Succeeded() {
		return
	}
	notes := runner.Notes
	if runner == t.Root {
		notes = t.Notes
	}
	var verdict map[string]json.RawMessage
	if notes["verdict"] == nil || json.Unmarshal(notes["verdict"], &verdict) != nil {
		return
	}
	if string(verdict["action"]) != `"block"` || verdict["findings"] == nil || t.verifiesAHeldAnswer() {
		return
	}
	verdict["action"] = strictjson.Must("flag")
	verdict["severe"] = strictjson.Must(true)
	verdict["delivered"] = strictjson.Must(true)
	notes["verdict"] = strictjson.Must(verdict)
}

// verifiesAHeldAnswer reports whether the run is a server's check of an outside answer, for a
// caller that waits for the verdict. Checks in the background are queued instead.
func (t *Tree) verifiesAHeldAnswer() bool {
	var first Status
	_ = json.Unmarshal(t.Records[1].Data, &first) // a record of another kind has no status
	return t.Header.Entry == "synth.verify" && first.Status != journal.Queued
}
