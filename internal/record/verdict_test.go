package record_test

import (
	"strings"
	"testing"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

func TestABlockOfAnAnswerThatHadGoneOutIsReadAsASevereFlag(t *testing.T) {
	note := &record.Note{Name: "verdict", Value: []byte(`{"confidence":0.1,"action":"block","findings":[]}`)}
	done, refused := &record.End{}, &record.End{Error: fault.New(fault.Guard, "verify", "", "blocked")}
	const block, flag = `"action":"block"`, `"action":"flag","confidence":0.1,"delivered":true,"findings":[],"severe":true`
	for _, c := range []struct {
		name, entry string
		first       journal.Status
		then        []record.Body
		want        string
	}{
		{"after the answer", "agent", journal.Running, []record.Body{done, note}, flag},
		{"just before the run's end", "agent", journal.Running, []record.Body{note, done}, flag},
		{"inline", "agent", journal.Running, []record.Body{note, refused}, block},
		{"in a batch", "synth.verify", journal.Queued, []record.Body{note, done}, flag},
		{"for a caller that waits", "synth.verify", journal.Running, []record.Body{note, done}, block},
	} {
		tree := record.NewTree("run")
		tree.Append("", &record.Header{Version: 1, Entry: c.entry})
		tree.Append("", &record.Status{Status: c.first})
		tree.Append(c.entry, &record.Start{Kind: "agent", Effect: record.Group, Runner: true})
		for _, body := range c.then {
			tree.Append(c.entry, body)
		}
		loaded, err := record.Fold("run", tree.Records)
		if err != nil || !strings.Contains(string(loaded.Notes["verdict"]), c.want) {
			t.Errorf("%s: %s, %v", c.name, loaded.Notes["verdict"], err)
		}
	}
}
