package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAProjectTakesSynthFromAGitURL(t *testing.T) {
	repository, cache := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	git("init", "-q")
	for _, version := range []string{"1.25", "1.26"} {
		for name, text := range map[string]string{"go.mod": "module " + module + "\n\ngo " + version + "\n", "go.sum": ""} {
			if err := os.WriteFile(filepath.Join(repository, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git("add", ".")
		git("commit", "-qm", version)
		git("tag", "go"+version)
	}
	for revision, want := range map[string]string{"": "go 1.26", "#go1.26": "go 1.26", "#go1.25": "go 1.25"} {
		mod, _, err := moduleFiles(t.Context(), "shop", "file://"+repository+revision)
		if err != nil || !strings.Contains(string(mod), want) || !strings.Contains(string(mod), "=> "+cache) {
			t.Errorf("%q gave %v and %s", revision, err, mod)
		}
	}
	if _, _, err := moduleFiles(t.Context(), "shop", "file://"+repository+"#missing"); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("a tag that is not there gave %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(cache, "synth", "source", "*")); len(left) != 2 {
		t.Errorf("the cache holds %v", left)
	}
}
