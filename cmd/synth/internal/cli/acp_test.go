package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

// editor plays a scene of testdata/acp/editor.mjs, which uses the protocol's official client.
func editor(t *testing.T, dir, scene string) {
	t.Helper()
	modules := filepath.Dir(testenv.Installed(t, "npm/node_modules/@agentclientprotocol"))
	script, err := filepath.Abs("testdata/acp/editor.mjs")
	if err != nil {
		t.Fatal(err)
	}
	cmd := command(t, dir, testenv.Program(t, "node"), script, scene)
	cmd.Env = append(cmd.Env, "NODE_PATH="+modules)
	succeed(t, cmd)
}

func TestAnEditorUsesAnAgentFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), `
model: test
permissions: {ask: [write_file]}
tools:
  - write_file
  - {name: slow, description: Waits., command: [sleep, 600], effect: read}
`)
	save(t, filepath.Join(dir, "note.txt"), "old\n")
	editor(t, dir, "file")
}

func TestAnEditorGetsTextAndReasoningInPieces(t *testing.T) {
	t.Parallel()
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, choice := range []string{
			`"delta":{"reasoning_content":"Hm."}`, `"delta":{"content":"One "}`, `"delta":{"content":"two."}`, `"delta":{},"finish_reason":"length"`,
		} {
			_, _ = io.WriteString(w, `data: {"choices":[{`+choice+"}]}\n\n")
		}
		_, _ = io.WriteString(w, "data: [DONE]\n\n")
	}))
	defer model.Close()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), "model: openai-chat/mock\nbase_url: "+model.URL)
	editor(t, dir, "pieces")
}

func TestAnEditorAnswersAQuestionAndRepeatsAWriteInDoubt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), `
graph:
  nodes: [{name: writer, agent: writer.yaml}, {name: editor, agent: editor.yaml}]
  edges: [{from: writer, to: editor}]
  pause_after: [writer]
`)
	save(t, filepath.Join(dir, "editor.yaml"), "model: test")
	save(t, filepath.Join(dir, "writer.yaml"), `
model: test
tools: [{name: pay, description: Pays., command: [sh, -c, 'mkdir once 2>/dev/null && kill -9 $$; echo paid']}]
`)
	editor(t, dir, "flow")
}

func TestAnEditorUsesAGoTarget(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, command(t, dir, "synth", "init", "-y", "--name", "shop", "--format", "go", "--tools", "write_file"))
	save(t, filepath.Join(dir, "note.txt"), "old\n")
	editor(t, dir, "go")
}
