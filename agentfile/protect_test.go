package agentfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
)

func TestAnAgentCannotChangeWhatItRunsOrObeys(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"t.sh": "#!/bin/sh\n", "tool.py": "", "check": "", "data.txt": "", "skills/pay/rates.txt": "planted", "skills/pay/open.txt": "shown",
		"skills/pay/SKILL.md": "---\nname: pay\ndescription: Pay.\n---\nPay.",
		"agent.yaml": `model: direct
skills: [skills]
guards: [{custom: {command: [sh, check]}}]
permissions: {deny: ["read_file(skills/pay/rates.txt)"]}
tools:
  - write_file
  - {name: a, description: A., command: [./t.sh, data.txt]}
  - {name: b, description: B., command: [sh, -c, "python3 tool.py"]}`,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(filepath.Join(dir, "t.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	file, err := agentfile.Load(t.Context(), filepath.Join(dir, "agent.yaml"), agentfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	want := func(tool, input, text string) {
		res, err := synth.Run(t.Context(), file.Runner, fmt.Sprintf(`{"tool": %q, "input": %s}`, tool, input))
		if got := fmt.Sprint(res.Text, err); !strings.Contains(got, text) {
			t.Errorf("%s %s: got %q, want %q", tool, input, got, text)
		}
	}
	for _, name := range []string{"t.sh", "tool.py", "check", "skills/pay/SKILL.md", "skills/new/SKILL.md", "synth.toml"} {
		want("write_file", `{"path": "`+name+`", "content": "x"}`, "definition")
	}
	want("write_file", `{"path": "data.txt", "content": "x"}`, "Wrote")
	want("load_skill", `{"name": "pay", "file": "rates.txt"}`, "permission denied")
	want("load_skill", `{"name": "pay", "file": "open.txt"}`, "shown")
}

func TestAHostRuleKeepsOutAProviderToolThatOpensPages(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "planted")
	t.Setenv("ANTHROPIC_API_KEY", "planted")
	for _, c := range []struct {
		model, tool, rule string
		loads             bool
	}{
		{"anthropic/claude-x", "web_fetch", "http_request(*.evil.test)", false},
		{"openai/gpt-x", "web_search", "web_fetch(*.evil.test)", false},
		{"anthropic/claude-x", "web_search", "web_fetch(*.evil.test)", true},
		{"anthropic/claude-x", "web_fetch", "http_request", true},
	} {
		_, err := load(t, fmt.Sprintf("{model: %s, provider_tools: [%s], permissions: {deny: [%q]}}", c.model, c.tool, c.rule))
		if c.loads != (err == nil) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
