package server_test

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

const truth = "Order 17 ships on Monday and costs 42 dollars."

func TestPythonClients(t *testing.T) {
	python := filepath.Join(cmp.Or(os.Getenv("SYNTH_TOOLS"), "/opt/synth-tools"), "python", "bin", "python")
	if exec.CommandContext(t.Context(), python, "-c", "import agentguard").Run() != nil {
		testenv.Missing(t, "agentx-sdk")
	}
	mender := &verify.Verifier{Model: synthtest.Script(synthtest.Say(truth)), Timeout: time.Minute}
	r := start(t, server.Config{APIKey: "secret", Verifier: mender}, weather(), echo(), asker(synth.Question{}))
	cmd := exec.CommandContext(t.Context(), python, "testdata/clients.py", r.URL, r.APIKey)
	cmd.Env = append(cmd.Environ(), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	page, err := r.Runs(t.Context(), client.Query{Agent: "synth.verify", Labels: map[string]string{"agent_id": "background"}})
	if check(t, err); len(page.Runs) != 3 {
		t.Fatalf("%d events were stored", len(page.Runs))
	}
	if verify.VerdictOf(r.await(page.Runs[0].RunID, journal.Done)) == nil {
		t.Error("the run has no verdict")
	}
	// A pause is no reason for the client to start the run again.
	if page, err = r.Runs(t.Context(), client.Query{Agent: "asker"}); err != nil || len(page.Runs) != 2 {
		t.Error(page, err)
	}
}

func TestTheServiceIsAVerifiersBackend(t *testing.T) {
	v := &verify.Verifier{Backend: start(t, server.Config{}).Client, Timeout: time.Minute}
	for output, passes := range map[string]bool{truth: true, "Order 17 ships on Friday and costs 99 dollars.": false} {
		verdict := v.Verify(t.Context(), verify.Case{Input: "When does order 17 ship?", Output: output, Sources: []string{truth}})
		if verdict.Unverified || (verdict.Action == verify.Pass) != passes {
			t.Errorf("%s: %+v", output, verdict)
		}
	}
}

func TestABadEventDoesNotHoldUpItsBatch(t *testing.T) {
	r := start(t, server.Config{})
	for range 2 {
		got := r.want(202, "POST /v1/ingest/batch", `{"events": [{"execution_id": "a", "output": "x"}, {"input": "x"}, 5]}`)
		if !strings.Contains(got, `"accepted":1`) || strings.Count(got, `"index"`) != 2 {
			t.Error(got)
		}
	}
	r.want(400, "POST /v1/verify", `{"output": "x", "metadata": {"thresholds": {"pass_threshold": 7}}}`)
}

func TestAChatStreamFailsRatherThanKeepWithdrawnText(t *testing.T) {
	broken := synthtest.Fail(llm.ErrOverloaded)
	broken.Text = "Wrong start"
	r := start(t, server.Config{}, &synth.Agent{Model: synthtest.Script(broken, synthtest.Say("Right.")), Limits: synth.Limits{RetryBackoff: -1}})
	got := r.want(200, "POST /v1/chat/completions", `{"stream": true, "messages": [{"role": "user", "content": "x"}]}`)
	if !strings.Contains(got, `"kind":"discarded"`) || strings.Contains(got, "[DONE]") {
		t.Error(got)
	}
}

func TestAChatRequestNamesItsUser(t *testing.T) {
	r := start(t, server.Config{}, synth.Func("who", func(ctx context.Context, _ string) (string, error) {
		return "user=" + synth.Info(ctx).Labels["user"], nil
	}))
	if got := r.want(200, "POST /v1/chat/completions", `{"user": "ada", "messages": [{"role": "user", "content": "x"}]}`); !strings.Contains(got, "user=ada") {
		t.Error(got)
	}
}
