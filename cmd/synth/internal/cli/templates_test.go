package cli

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
)

var everyTemplate = flag.Bool("every-template", false, "build, test and run every Go template for every provider")

var goSettings = sync.OnceValues(exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "CGO_ENABLED").Output)

// sharedBuilds returns the variables under which Go compiles nothing a second time, and downloads nothing.
func sharedBuilds(t testing.TB) []string {
	var settings map[string]string
	out, err := goSettings()
	if err = cmp.Or(err, json.Unmarshal(out, &settings)); err != nil {
		t.Fatal(err)
	}
	env := []string{"GOPROXY=off"}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}

// command returns a command that has the build cache, but no network and nothing of the user's.
func command(t testing.TB, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(sharedBuilds(t),
		"PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "TERM=xterm-256color", "AWS_EC2_METADATA_DISABLED=true", "GORACE=atexit_sleep_ms=0",
		"GOFLAGS=-buildvcs=false", "XDG_CONFIG_HOME="+os.DevNull,
	)
	return cmd
}

func succeed(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func save(t testing.TB, path, text string) {
	t.Helper()
	if err := (scaffold.Files{filepath.Base(path): []byte(text)}).Write(filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
}

// holds returns a file's text, which must have each of the parts.
func holds(t testing.TB, path string, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	for _, part := range parts {
		if !strings.Contains(string(data), part) {
			t.Fatalf("%s lacks %q (%v):\n%s", path, part, err, data)
		}
	}
	return string(data)
}

var (
	everything = []string{
		"--tools", "read_file,shell", "--new-tools", "Look Up,linux", "--memory", "semantic", "--output", "title,score:number,tags:list", "--evals", "--deploy", "docker",
		"--guards", "no_pii_input,no_pii_output,redact_pii_output,max_cost,max_tokens", "--instructions", "Say \"hi\": #1\n  `then` stop.",
	}
	// shapes are the arguments of create, between its kind and its provider.
	shapes = map[string][]string{
		"plain":    {"agent"},
		"full":     append([]string{"agent"}, everything...),
		"pipeline": {"team", "--pattern", "pipeline", "--agents", "Travel Planner,2nd,null", "--output", "plan"},
		"graph":    {"team", "--pattern", "graph", "--agents", "a,b,c,d,e", "--edges", "a>b>d,a:c,c->d,a>e", "--memory", "data", "--deploy", "systemd"},
		"review":   {"team", "--pattern", "review"},
		"lead":     {"team", "--tools", "grep", "--set", "writer.new-tools=count"},
		"parallel": {"team", "--strategy", "parallel"},
		"mcp":      {"mcp"},
		"ui":       {"ui"},
	}
)

func create(t *testing.T, dir, shape, provider, format string, more ...string) string {
	t.Helper()
	name := shape + "-" + provider
	succeed(t, command(t, dir, "synth", slices.Concat([]string{"create"}, shapes[shape], []string{name, "-p", provider, "--format", format}, more)...))
	return filepath.Join(dir, name)
}

func runsOnTheTestModel(t *testing.T, dir, shape string) {
	t.Helper()
	out, _ := command(t, dir, "synth", "run", ".", "hello", "--model", "test", "--json").CombinedOutput()
	if want := map[bool]string{false: `"status":"done"`, true: `"status":"paused"`}[shape == "review"]; !strings.Contains(strings.SplitN(string(out), `"input"`, 2)[0], want) {
		t.Errorf("the result lacks %s: %s", want, out)
	}
}

// eachTemplate calls try for every shape and provider. Each of either is in a sample.
func eachTemplate(try func(shape, provider string, sampled bool)) {
	names := []string{"plain", "full", "pipeline", "graph", "review", "lead", "mcp", "parallel", "ui"}
	for p, provider := range prompt.Values(scaffold.Providers()) {
		for s, shape := range names {
			try(shape, provider, p%len(names) == s || *everyTemplate)
		}
	}
}

func TestAgentFileTemplatesRunAndPassTheirTests(t *testing.T) {
	t.Parallel()
	eachTemplate(func(shape, provider string, sampled bool) {
		if shape == "mcp" || shape == "ui" || !sampled && shape != "full" {
			return
		}
		t.Run(shape+"-"+provider, func(t *testing.T) {
			dir := create(t, t.TempDir(), shape, provider, "yaml")
			succeed(t, command(t, dir, "./test.sh"))
			runsOnTheTestModel(t, dir, shape)
		})
	})
}

// Linking takes seconds, so all are vetted together, and only the sample is built.
func TestGoTemplatesBuildAndPassTheirTests(t *testing.T) {
	t.Parallel()
	together := t.TempDir()
	eachTemplate(func(shape, provider string, sampled bool) {
		dir := create(t, together, shape, provider, "go", "--no-tidy")
		if sampled {
			t.Run(shape+"-"+provider, func(t *testing.T) {
				succeed(t, command(t, dir, "go", "test", "-vet=off", "-ldflags=-s -w", "."))
				runsOnTheTestModel(t, dir, shape)
			})
		}
		for _, name := range []string{"go.mod", "go.sum"} {
			if err := os.Rename(filepath.Join(dir, name), filepath.Join(together, name)); err != nil {
				t.Fatal(err)
			}
		}
	})
	succeed(t, command(t, together, "go", "vet", "./..."))
}

func TestANewServerAndANewToolServeAnEditedGoAgent(t *testing.T) {
	t.Parallel()
	work := t.TempDir()
	server, dir := create(t, work, "mcp", "ollama", "go"), create(t, work, "plain", "anthropic", "go")
	succeed(t, command(t, server, "go", "build", "-ldflags=-s -w", "-o", "server", "."))
	succeed(t, command(t, dir, "synth", "create", "tool", "Count Words"))
	succeed(t, command(t, dir, "synth", "edit", "agent", "agent.go", "--model", "ollama/qwen3", "--add-tool", "count_words,glob", "--add-mcp", fmt.Sprintf("mine=%q", server+"/server")))
	out := succeed(t, command(t, dir, "synth", "run", ".", "-q", "--model", "test",
		`[{"tool":"mine__look_up","input":{"query":"a"}},{"tool":"count_words","input":{"query":"b"}},{"tool":"glob","input":{"pattern":"*.toml"}}]`))
	for _, want := range []string{"look_up was called with a", "count_words was called with b", "synth.toml"} {
		if !strings.Contains(out, want) {
			t.Errorf("the answer lacks %q: %s", want, out)
		}
	}
	succeed(t, command(t, work, "synth", "init", "file", "-p", "test", "--mcp", fmt.Sprintf("mine=%q", server+"/server")))
	if out := succeed(t, command(t, work, "synth", "run", "file", `{"tool":"mine__look_up","input":{"query":"c"}}`)); !strings.Contains(out, "called with c") {
		t.Errorf("an agent file does not reach the server: %s", out)
	}
}
