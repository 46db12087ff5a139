package bundle

import (
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
)

func TestReadRefusesWhatIsNotABundle(t *testing.T) {
	m := &Manifest{Format: Format, Editable: Editable{Name: "a", Version: "1"}, Target: "a.yaml", Entrypoints: []*flow.Report{flow.Inspect(&synth.Agent{})}}
	pack := func(names ...string) []byte {
		var files []File
		for _, name := range names {
			files = append(files, File{Name: name})
		}
		data, err := Pack(m, files)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	good := pack("a.yaml")
	if _, err := Read(good); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"empty": nil, "cut short": good[:len(good)-4], "no target": pack(), "a name above": pack("a.yaml", "../b"), "an absolute name": pack("a.yaml", "/b"),
	} {
		if _, err := Read(data); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestOnlyEditedSettingsApply(t *testing.T) {
	agent := &synth.Agent{Instructions: "Be kind.", Limits: synth.Limits{MaxTurns: 5}}
	m := &Manifest{Editable: Editable{Config: ConfigOf(agent)}}
	m.Generated = m.Editable
	m.Config.SystemPrompt, agent.Limits.MaxTurns = "", 6
	if m.Apply(agent); agent.Instructions != "" || agent.Limits.MaxTurns != 6 {
		t.Errorf("%+v", agent)
	}
}
