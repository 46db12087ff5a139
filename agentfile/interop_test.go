package agentfile_test

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func runText(t *testing.T, text string) (*synth.Result, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "agent.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := agentfile.Load(t.Context(), path, agentfile.Options{})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := file.Ready(); err != nil {
		return nil, err
	}
	return synth.Run(t.Context(), file.Runner, `{"tool": "shout", "input": {"input": "hello"}}`)
}

func TestARemoteAgentIsAStageOrATool(t *testing.T) {
	shout := synth.Func("shout", func(_ context.Context, text string) (string, error) { return strings.ToUpper(text) + "!", nil })
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{shout}, APIKey: "sesame-0123456789"})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	web := httptest.NewServer(srv)
	defer web.Close()
	t.Setenv("SHOUT_KEY", "sesame-0123456789")
	remote := "{a2a: {url: '" + web.URL + "', token_env: SHOUT_KEY}}"
	for _, text := range []string{remote, "pipeline: [" + remote + "]", "model: direct\ntools: [{name: shout, description: Shout., agent: " + remote + "}]"} {
		if res, err := runText(t, text); err != nil || !strings.Contains(res.Text, "HELLO") {
			t.Errorf("%s: %+v, %v", text, res, err)
		}
	}
}

func TestTheFrameworkKey(t *testing.T) {
	t.Setenv("SYNTH_PYTHON", testenv.FrameworkPython(t))
	for _, c := range []struct{ text, want string }{
		{"framework: {name: Strands, options: {name: mine}}", `"strands"`},
		{"framework: native", ""},
		{"framework: langgraph\ngraph: {nodes: [{name: only}]}", `"langgraph"`},
	} {
		res, err := runText(t, "model: test\n"+c.text)
		if err != nil || string(res.Notes["framework"]) != c.want {
			t.Errorf("%s: %+v, %v", c.text, res, err)
		}
	}
	for text, want := range map[string]string{
		"model: test\nframework: openai":                    "line 2: \"openai\" is a provider",
		"model: langgraph":                                  "is a framework",
		"model: strands/gpt-4.1":                            "is a framework",
		"framework: strands\npipeline: [{model: test}]":     "only a graph",
		"framework: strands\ngraph: {nodes: {model: test}}": "only LangGraph",
	} {
		if _, err := runText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
