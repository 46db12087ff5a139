package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/internal/test/testenv"
)

func TestAFailedRunBecomesATestThatCatchesAChangedInstruction(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a test")
	}
	root, dir := testenv.Root(t), t.TempDir()
	t.Chdir(dir)
	llm := httptest.NewServer(http.HandlerFunc(fakellm.Serve))
	agent := "model: openai-chat/tools-9\nbase_url: " + llm.URL + "/v1\ninstructions: Add carefully.\nlimits: {max_turns: 2}\n" +
		"tools: [{name: add, description: Add., command: [tee, -a, calls], parameters: {type: object}}]\n"
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	synth := func(want int, args ...string) {
		var said strings.Builder
		if got := execute(t.Context(), &console.Console{Out: io.Discard, Err: &said}, args); got != want {
			t.Fatalf("%v: exit status %d\n%s", args, got, &said)
		}
	}
	write("agent.yaml", agent)
	synth(0, "run", "agent.yaml", "Hello.", "--thread", "t", "--model", "test")
	synth(1, "run", "agent.yaml", "Add them.", "--thread", "t", "--run-id", "bad-run")
	synth(0, "runs", "export", "bad-run", "--test")
	llm.Close()
	calls, _ := os.ReadFile("calls")

	// The overlay puts the test in this module, which spares it a go.mod and a download.
	source := "run_bad_run_replay_test.go"
	write("overlay.json", string(strictjson.Must(map[string]map[string]string{"Replace": {filepath.Join(root, "exported", source): filepath.Join(dir, source)}})))
	build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(dir, "replay.test"), "./exported")
	build.Dir = root
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for text, want := range map[string]string{
		agent: "--- PASS: TestReplay_bad_run",
		strings.Replace(agent, "carefully", "quickly", 1): `and are now:       "Add quickly."`,
		strings.Replace(agent, "Add.,", "Sum.,", 1):       "a tool's name, description or schema changed",
	} {
		write("agent.yaml", text)
		if out, err := exec.Command("./replay.test", "-test.v").CombinedOutput(); !strings.Contains(string(out), want) || (err == nil) != (text == agent) {
			t.Errorf("want %s, got %v\n%s", want, err, out)
		}
	}
	if after, _ := os.ReadFile("calls"); len(calls) == 0 || string(after) != string(calls) {
		t.Errorf("the replay ran a tool: %s", after)
	}
}
