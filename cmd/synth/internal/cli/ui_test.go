//go:build unix

package cli

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
)

// A visitor has `synth ui` in a terminal, and uses its API as the page does.
type visitor struct {
	*person
	api *client.Client
}

func visit(t *testing.T, cmd *exec.Cmd) visitor {
	t.Helper()
	cmd.Args = append(cmd.Args, "--addr", "127.0.0.1:0")
	p, address := sit(t, cmd).sees("Ctrl-C stops"), regexp.MustCompile(`(http://127.0.0.1:\d+)\r`)
	eventually(t, func() bool { return address.MatchString(p.received()) })
	return visitor{p, &client.Client{URL: address.FindStringSubmatch(p.received())[1]}}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it did not happen")
		}
	}
}

func (v visitor) setup() string {
	v.Helper()
	resp, err := http.Get(v.api.URL + "/v1/setup")
	if err != nil {
		v.Fatal(err)
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	return string(data)
}

func (v visitor) gets(want string, req client.RunRequest) {
	v.Helper()
	if res, err := v.api.Run(v.Context(), req); err != nil || !strings.Contains(res.Text, want) {
		v.Fatalf("want %q, got %+v, %v", want, res, err)
	}
}

func TestUIReloadsWithoutLosingARun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const agent = `
model: test
tools:
  - {name: say, description: Says., command: [echo, VERSION]}
  - {name: slow, description: Writes., command: [sh, -c, "echo once >> began; until [ -e go ]; do sleep 0.05; done; echo VERSION"]}
`
	change := func(version string) {
		save(t, filepath.Join(dir, "shop.yaml"), strings.ReplaceAll(agent, "VERSION", version))
	}
	change("first")
	save(t, filepath.Join(dir, "keyless.yaml"), "model: anthropic/")
	v := visit(t, command(t, dir, "synth", "ui", "--no-open", "--offer", "ollama/offered"))
	if got := v.setup(); !strings.Contains(got, `"models":["ollama/offered","test"]`) || !strings.Contains(got, "keyless.yaml does not load") {
		t.Error(got)
	}
	save(t, filepath.Join(dir, ".env"), "ANTHROPIC_API_KEY=not-a-key\n")
	eventually(t, func() bool {
		return strings.Contains(v.received(), "Reloaded keyless") && strings.Contains(v.received(), "Reloaded shop")
	})
	if got := v.setup(); !strings.Contains(got, `"anthropic/claude-`) || strings.Contains(got, "notice") {
		t.Error(got)
	}

	say := client.RunRequest{Agent: "shop", Input: `{"tool":"say","input":{}}`}
	slow := client.RunRequest{Agent: "shop", RunID: "slow", Input: `{"tool":"slow","input":{}}`}
	if _, err := v.api.Enqueue(t.Context(), slow); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { _, err := os.Stat(filepath.Join(dir, "began")); return err == nil })
	save(t, filepath.Join(dir, "shop.yaml"), "modle: test")
	v.sees("unknown key", "still in use")
	if v.gets("first", say); !strings.Contains(v.setup(), "modle") {
		t.Error("the page is not told of the fault")
	}
	change("second")
	v.sees("Reloaded shop")
	v.gets("second", say)
	save(t, filepath.Join(dir, "go"), "")
	if v.gets("first", slow); holds(t, filepath.Join(dir, "began")) != "once\n" || strings.Contains(v.setup(), "notice") {
		t.Error("the write was repeated, or the fault is still shown")
	}

	again := succeed(t, command(t, dir, "synth", "ui", "--no-open", "--addr", strings.TrimPrefix(v.api.URL, "http://")))
	if !strings.Contains(again, "already running") || !strings.Contains(again, v.api.URL) {
		t.Error(again)
	}
	v.types("\x03").exits(0)
}

func TestUIOpensTheBrowserOnTheAgentThatTheEnvironmentNames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "a.yaml"), "model: test")
	save(t, filepath.Join(dir, "b.yaml"), "model: test")
	for _, opener := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(dir, opener), []byte("#!/bin/sh\necho \"$1\" > opened\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := command(t, dir, "synth", "ui")
	cmd.Env = append(cmd.Env, "SYNTH_AGENT_FILE=b.yaml", "PATH="+dir)
	v := visit(t, cmd)
	if agents, err := v.api.Agents(t.Context()); err != nil || len(agents) != 1 || agents[0].Name != "b" {
		t.Errorf("%+v, %v", agents, err)
	}
	eventually(t, func() bool {
		opened, _ := os.ReadFile(filepath.Join(dir, "opened"))
		return string(opened) == v.api.URL+"\n"
	})
}

func TestUIReloadsAGoTargetAndSwitchesItsModel(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, command(t, dir, "synth", "init", "-y", "--name", "shop", "--format", "go", "--new-tools", "look"))
	v := visit(t, command(t, dir, "synth", "ui", "--no-open"))
	look := client.RunRequest{Input: callLook}
	if _, err := v.api.Run(t.Context(), look); err == nil || synth.AsError(err).Kind != synth.ErrConfig {
		t.Errorf("its own model has no key, but got %v", err)
	}
	look.Variant.Model = "test"
	v.gets("look was called with !", look)
	path := filepath.Join(dir, "look_tool.go")
	save(t, path, strings.Replace(holds(t, path), `"look was called with "`, `"mended"`, 1))
	v.sees("Reloaded shop")
	v.gets("mended!", look)
	v.types("\x03").exits(0)
}
