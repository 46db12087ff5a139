package cli

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/synth/synth/internal/test/fakellm"
)

// TestMain lets this test binary stand in for synth.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"synth": func() { os.Exit(Main(os.Args[1:])) }})
}

// TestScripts runs the scripts in testdata/script. They have $LLM, the address of a
// fakellm; $DEAD, an address where nothing listens; and these commands:
//
//	status N COMMAND...   run a command, and require its exit status
//	field NAME PATH       set $NAME to a field of the JSON on stdout, such as pending.0.id
//	await FILE            wait until a file exists
func TestScripts(t *testing.T) {
	llm := httptest.NewServer(http.HandlerFunc(fakellm.Serve))
	t.Cleanup(llm.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			dead, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			env.Setenv("LLM", llm.URL+"/v1")
			env.Setenv("DEAD", "http://"+dead.Addr().String()+"/v1")
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return dead.Close()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": requireStatus, "field": readField, "await": awaitFile},
	})
}

func requireStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func readField(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[1], ".") {
		if i, err := strconv.Atoi(key); err == nil {
			value = value.([]any)[i]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	ts.Setenv(args[0], value.(string))
}

func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}
