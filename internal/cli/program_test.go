package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/synth/synth/internal/testenv"
)

// TestPrograms runs the scripts that need a Go toolchain. $PROGRAM is a Go target.
func TestPrograms(t *testing.T) {
	goEnv, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/program",
		Setup: func(env *testscript.Env) error {
			folders := strings.Split(string(goEnv), "\n")
			env.Vars = append(env.Vars, "GOCACHE="+folders[0], "GOMODCACHE="+folders[1], "GOPROXY=off", "XDG_CACHE_HOME="+cache,
				"GOFLAGS="+os.Getenv("GOFLAGS"), "GORACE=atexit_sleep_ms=0", "PROGRAM="+filepath.Join(testenv.Root(t), "internal/cli/testdata/program"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": requireStatus, "field": readField, "await": awaitFile},
	})
}
