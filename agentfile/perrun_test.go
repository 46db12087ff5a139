//go:build unix

package agentfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func TestProgramsAndClientsTakePartInARun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent.yaml")
	const text = `
model: test
instructions: Be brief.
instructions_command: [cat]
validate: [sh, -c, 'grep -q Oslo || { echo "name the city"; exit 1; }']
tools:
  - {name: locate, description: Finds the user., client: true}
  - {name: plan, description: Gives the plan., effect: read, command: [sh, -c, 'echo "$SYNTH_RUN_LABELS"']}
`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := agentfile.Load(t.Context(), path, agentfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	model := synthtest.Script(synthtest.Call("plan", nil).And("locate", nil), synthtest.Say("Somewhere."), synthtest.Say("In Oslo."))
	opts := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("r"), synth.WithModel(model), synth.WithLabels(map[string]string{"user": "u1"})}
	res, err := synth.Run(t.Context(), file.Runner, "Where am I?", opts...)
	if !errors.Is(err, synth.ErrPaused) || res.ToolCalls[0].Result != `{"user":"u1"}` {
		t.Fatalf("%+v, %v", res, err)
	}
	answer := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "Oslo"}
	res, err = synth.Run(t.Context(), file.Runner, nil, append(opts, synth.WithAnswers(answer))...)
	sent := model.LastRequest()
	if err != nil || res.Text != "In Oslo." || !strings.Contains(sent.Instructions, `"labels":{"user":"u1"}`) || !strings.Contains(sent.Messages[4].Text(), "name the city") {
		t.Fatalf("%q, %v, under the instructions %q", res.Text, err, sent.Instructions)
	}
}
