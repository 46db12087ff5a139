package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/synthtest"
)

func TestCoderFindsMendsAndRunsAScript(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sum.sh"), []byte("echo $((2 - 3))\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	coder, err := newCoder(synthtest.Script(
		synthtest.Call("grep", `{"pattern": "echo"}`).And("read_file", `{"path": "sum.sh"}`),
		synthtest.Call("edit_file", `{"path": "sum.sh", "old_string": "2 - 3", "new_string": "2 + 3"}`),
		synthtest.Call("shell", `{"command": "sh sum.sh"}`),
		synthtest.Say("It adds now."),
	), dir, false)
	if err != nil {
		t.Fatal(err)
	}
	asked := 0
	res, err := coder.Run(t.Context(), "sum.sh should add.", synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		asked++
		return synth.Answer{Action: synth.Approve}, nil
	}))
	if err != nil || asked != 1 || res.ToolCalls[3].Result != "5\n" {
		t.Errorf("asked %d times; got %+v, %v", asked, res, err)
	}
}
