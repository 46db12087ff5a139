package checks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAProgramOutsideTheCheckoutRunsAnAgent(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	testenv.Program(t, "git")
	root, repo, program := testenv.Root(t), t.TempDir(), t.TempDir()
	// A fixed date gives the same files the same version, so the module cache does not grow.
	const date = "2026-01-01T00:00:00Z"
	git := []string{"GIT_DIR=" + repo, "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	run(t, repo, nil, "git", "init", "--bare", "-b", "main")
	run(t, root, git, "git", "--work-tree", ".", "add", "-A")
	run(t, root, git, "git", "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Snapshot")
	commit := strings.TrimSpace(run(t, root, git, "git", "rev-parse", "HEAD"))

	env := []string{
		"GOPRIVATE=" + module, "GONOPROXY=" + module, "GONOSUMDB=" + module, "MODEL=test",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repo + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}
	write(t, filepath.Join(program, "main.go"), read(t, filepath.Join(root, "examples/weather/main.go")))
	write(t, filepath.Join(program, "go.mod"), "module example.com/weather\n\ngo 1.26\n\nrequire "+module+" v0.0.0-20260101000000-"+commit[:12]+"\n")
	if got := run(t, program, env, "go", "run", "-mod=mod", ".", `{"tool": "weather", "input": {"city": "Oslo"}}`); got != "4 °C and rain in Oslo\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheInstalledCommandWorksFromAnyFolder(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	bin, work := t.TempDir(), t.TempDir()
	run(t, testenv.Root(t), []string{"GOBIN=" + bin}, "go", "install", "./cmd/synth")
	write(t, filepath.Join(work, "agent.yaml"), "model: test\n")
	if got := run(t, work, nil, filepath.Join(bin, "synth"), "run", ".", "hello"); got != "hello\n" {
		t.Errorf("got %q", got)
	}
}
