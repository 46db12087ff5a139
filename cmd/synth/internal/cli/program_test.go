package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/synth/synth/internal/test/testenv"
)

// TestPrograms runs the scripts that need a Go toolchain. $PROGRAM is a Go target.
func TestPrograms(t *testing.T) {
	builds, cache := sharedBuilds(t), t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/program",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, builds...)
			env.Vars = append(env.Vars, "XDG_CACHE_HOME="+cache,
				"GOFLAGS="+os.Getenv("GOFLAGS"), "GORACE=atexit_sleep_ms=0", "PROGRAM="+filepath.Join(testenv.Root(t), "cmd/synth/internal/cli/testdata/program"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": requireStatus, "field": readField, "await": awaitFile},
	})
}
