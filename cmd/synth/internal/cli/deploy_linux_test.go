package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/a2a"
	"github.com/synth/synth/interop/mcp"
	"github.com/synth/synth/journal"
)

// A site is a real synth serve, and a folder to deploy from.
type site struct {
	*client.Client
	t           *testing.T
	binary, dir string
}

func (s *site) synth(args ...string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), s.binary, args...)
	cmd.Dir, cmd.Env = s.dir, append(cmd.Environ(), "SYNTH_URL="+s.URL, "SYNTH_API_KEY="+s.APIKey)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *site) must(out any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v\n%+v", err, out)
	}
}

func (s *site) write(name, text string) {
	s.must(name, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func serve(t *testing.T, binary string, args ...string) *site {
	s := &site{&client.Client{APIKey: "the-key-of-the-server"}, t, binary, t.TempDir()}
	cmd := exec.Command(binary, append([]string{"serve", "--addr", "127.0.0.1:0", "--container-network", "none", "--drain", "1ms"}, args...)...)
	cmd.Env = append(cmd.Environ(), "SYNTH_API_KEY="+s.APIKey, "SYNTH_STORE="+filepath.Join(t.TempDir(), "runs.db"), "OPENAI_API_KEY=for-the-model")
	stderr, err := cmd.StderrPipe()
	s.must(nil, errors.Join(err, cmd.Start()))
	lines := bufio.NewReader(stderr)
	for s.URL == "" {
		line, err := lines.ReadString('\n')
		s.must(line, err)
		_, s.URL, _ = strings.Cut(strings.TrimSpace(line), "Listening on ")
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		log, _ := io.ReadAll(lines)
		if err := cmd.Wait(); err != nil || t.Failed() {
			t.Errorf("the server ended with %v:\n%s", err, log)
		}
	})
	return s
}

const boxed = `
name: boxed
model: test
tools:
  - {name: look, description: Look around., effect: read, command: [sh, -c, "echo %s; env; ls /"]}
  - {name: gated, description: Ask first., effect: read, command: [echo, %[1]s]}
  - {name: stall, description: Wait., effect: read, command: [sh, -c, "sleep 2; echo rested"]}
  - {name: hog, description: Eat memory., effect: read, command: [sh, -c, "head -c 600000000 /dev/zero | tail >/dev/null"]}
permissions: {default: allow, ask: [gated]}
`

func calling(tool string) client.RunRequest {
	return client.RunRequest{Agent: "boxed", RunID: tool, Input: fmt.Sprintf(`{"tool": %q, "input": {}}`, tool)}
}

// guests returns the processes in the containers of this test's binary.
func guests(binary string) (pids []int) {
	own, _ := os.Stat(binary)
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		args, _ := os.ReadFile(path)
		if exe, err := os.Stat(filepath.Join(filepath.Dir(path), "exe")); err == nil && os.SameFile(own, exe) && bytes.HasPrefix(args, []byte("/synth\x00hosted")) {
			var pid int
			_, _ = fmt.Sscanf(path, "/proc/%d", &pid)
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestBundlesInContainers(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "synth")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s", "-o", binary, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, flags := range map[string]string{"bwrap": "", "podman": " --cgroup-manager cgroupfs --events-backend none --runtime runc"} {
		t.Run(name, func(t *testing.T) {
			engine := testenv.Program(t, name) + flags
			s := serve(t, binary, "--container-engine", engine, "--container-memory", "400")
			s.write("agent.yaml", fmt.Sprintf(boxed, "first"))
			s.must(s.synth("deploy", "--target", "server", "--version", "1"))
			s.isolates()
			s.keepsVersions()
			s.resumesAfterAKill()
			s.keepsTenantsApart()
			if res, _ := s.Run(t.Context(), calling("hog")); res.Status == journal.Done && res.ToolCalls[0].Error == "" {
				t.Errorf("memory is not limited: %+v", res)
			}

			s = serve(t, binary, "--container-engine", engine, "--container-timeout", "1s")
			s.write("agent.yaml", fmt.Sprintf(boxed, "first"))
			s.must(s.synth("deploy"))
			if res, err := s.Run(t.Context(), calling("stall")); !errors.Is(err, synth.ErrLimit) || res.Status != journal.Failed {
				t.Errorf("time is not limited: %v, %+v", err, res)
			}
		})
	}
	t.Run("a Go target has the tenant of each run", func(t *testing.T) {
		dir, _ := filepath.Abs("testdata/program")
		s := serve(t, binary, dir)
		for _, s.Tenant = range []string{"", "acme"} {
			res, _ := s.Run(t.Context(), client.RunRequest{Agent: "asker", RunID: "same", Input: "go"})
			res, err := s.Resume(t.Context(), "same", synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "of " + s.Tenant})
			if err != nil || res.Text != "of "+s.Tenant {
				t.Errorf("%+v, %v", res, err)
			}
		}
	})
	t.Run("a Go bundle", func(t *testing.T) {
		s := serve(t, binary, "--container-engine", testenv.Program(t, "bwrap"))
		dir, _ := filepath.Abs("testdata/program")
		manifest := filepath.Join(dir, "synth.manifest.json")
		defer os.Remove(manifest) //nolint:errcheck
		s.must(nil, os.WriteFile(manifest, []byte(`{"agent_config": {"model": "test"}}`), 0o600))
		s.must(s.synth("deploy", dir))
		var text string
		for ev, err := range s.Stream(t.Context(), client.RunRequest{Agent: "greeter", Input: "say this", ThreadID: "t"}) {
			if s.must(ev, err); ev.Type == synth.EventText {
				text += ev.Text
			}
		}
		if text != "say this" {
			t.Errorf("the edited model gave %q", text)
		}
		res, err := s.Run(t.Context(), client.RunRequest{Agent: "greeter/stuck", Input: "crash"})
		if s.must(res, err); res.Text != "through" {
			t.Error(res.Text)
		}
		res, err = synth.Run(t.Context(), &a2a.Agent{URL: s.URL + "/a2a/greeter", Token: s.APIKey}, "over A2A")
		if s.must(res, err); res.Text != "over A2A" {
			t.Error(res.Text)
		}
		offered := &mcp.Client{URL: s.URL + "/mcp", Token: s.APIKey, Only: []string{"greeter"}}
		defer offered.Close()
		tools, err := offered.Tools(t.Context())
		s.must(tools, err)
		if answer, err := tools[0].Run(t.Context(), []byte(`{"input": "over MCP"}`)); answer.Text != "over MCP" {
			t.Error(answer.Text, err)
		}
	})
	t.Run("a worker of a fleet", func(t *testing.T) {
		fleet := []string{"--store", testenv.Postgres(t).URL, "--temporal", testenv.Temporal(t).URL}
		s := serve(t, binary, append(fleet, "--workers", "-1")...)
		worker := exec.CommandContext(t.Context(), binary, append(fleet, "worker", "--container-network", "none", "--container-engine", testenv.Program(t, "bwrap"))...)
		s.must(nil, worker.Start())
		s.write("agent.yaml", fmt.Sprintf(boxed, "first"))
		s.must(s.synth("deploy", "--version", "1"))
		s.keepsVersions()
		s.must(nil, worker.Process.Signal(syscall.SIGTERM))
		s.must("the worker did not drain", worker.Wait())
	})
	t.Run("a served Go target", func(t *testing.T) {
		s := serve(t, binary, "testdata/program")
		res, err := s.Run(t.Context(), client.RunRequest{Agent: "stuck", Input: "crash"})
		if s.must(res, err); res.Text != "through" {
			t.Error(res.Text)
		}
		if res, _ = s.Run(t.Context(), client.RunRequest{Agent: "stuck", Input: "always crash"}); res.Status != journal.Failed {
			t.Errorf("a run that kills its program is %s", res.Status)
		}
	})
}

func (s *site) isolates() {
	res, err := s.Run(s.t.Context(), calling("look"))
	s.must(res, err)
	seen := res.ToolCalls[0].Result
	if !strings.Contains(seen, "bundle") || regexp.MustCompile(`SYNTH_(STORE|API_KEY|HOST)|\nhome\n`).MatchString(seen) {
		s.t.Errorf("the container sees:\n%s%s", seen, res.ToolCalls[0].Error)
	}
}

func (s *site) keepsVersions() {
	paused, err := s.Run(s.t.Context(), calling("gated"))
	if !errors.Is(err, synth.ErrPaused) {
		s.t.Fatal(paused, err)
	}
	s.write("agent.yaml", fmt.Sprintf(boxed, "second"))
	if out, err := s.synth("deploy", "--version", "1"); err == nil || !strings.Contains(out, "versions never change") {
		s.t.Errorf("a version was replaced: %s", out)
	}
	s.must(s.synth("deploy", "--version", "2"))
	old, err := s.Resume(s.t.Context(), "gated", synth.Answer{ID: paused.Pending[0].ID, Action: synth.Approve})
	s.must(old, err)
	fresh, err := s.Run(s.t.Context(), client.RunRequest{Input: calling("look").Input})
	if s.must(fresh, err); !strings.HasPrefix(old.ToolCalls[0].Result, "first") || !strings.HasPrefix(fresh.ToolCalls[0].Result, "second") {
		s.t.Errorf("%+v\n%+v", old.ToolCalls, fresh.ToolCalls)
	}
	if page, err := s.Bundles(s.t.Context(), client.Query{Agent: "boxed"}); err != nil || len(page.Bundles) != 2 || !page.Bundles[1].Current {
		s.t.Error(page, err)
	}
}

func (s *site) resumesAfterAKill() {
	killed := 0
	for ev, err := range s.Stream(s.t.Context(), calling("stall")) {
		if s.must(ev, err); ev.Type == synth.EventToolCall && killed == 0 {
			time.Sleep(200 * time.Millisecond) // until the step's start is stored
			for _, pid := range guests(s.binary) {
				s.must(pid, syscall.Kill(pid, syscall.SIGKILL))
				killed++
			}
		}
	}
	res, err := s.Load(s.t.Context(), "stall")
	if s.must(res, err); killed != 1 || !strings.Contains(res.Text, "rested") || !strings.Contains(s.attempts(res.Steps), "2") {
		s.t.Errorf("%d killed, attempts %s: %+v", killed, s.attempts(res.Steps), res)
	}
}

func (s *site) attempts(steps []*synth.Span) (all string) {
	for _, step := range steps {
		all += fmt.Sprint(step.Attempts) + s.attempts(step.Steps)
	}
	return all
}

// keepsTenantsApart deploys another bundle under the same name and version, for a tenant with a budget.
func (s *site) keepsTenantsApart() {
	ctx := s.t.Context()
	s.Tenant = "acme"
	defer func() { s.Tenant = "" }()
	if _, err := s.Run(ctx, calling("look")); !errors.Is(err, synth.ErrNotFound) {
		s.t.Errorf("the tenant ran another's bundle: %v", err)
	}
	s.write("agent.yaml", fmt.Sprintf(boxed, "of-acme"))
	s.must(s.synth("deploy", "--tenant", "acme", "--version", "1"))
	res, err := s.Run(ctx, calling("look"))
	if s.must(res, err); !strings.Contains(res.ToolCalls[0].Result, "of-acme") || !strings.Contains(res.ToolCalls[0].Result, "SYNTH_RUN_TENANT=acme") {
		s.t.Errorf("%+v", res.ToolCalls)
	}
	s.must(nil, s.SetBudgets(ctx, synth.Budget{Per: "day", Tokens: 1}))
	if res, err := s.Run(ctx, client.RunRequest{Agent: "boxed", Input: "hello"}); !errors.Is(err, synth.ErrLimit) {
		s.t.Errorf("the budget did not hold: %+v, %v", res, err)
	}
}
