package provider_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/loopeval"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/framework"
	"github.com/synth/synth/provider"
)

// oneForEachAPI leaves out the other targets, since every run starts Python.
func oneForEachAPI() []target {
	seen := map[string]bool{"deepseek": true, "mistral": true}
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool {
		name, _, _ := strings.Cut(t.model, "/")
		defer func() { seen[name] = true }()
		return seen[name]
	})
}

func TestEveryLoopPassesTheSameEval(t *testing.T) {
	for _, target := range oneForEachAPI() {
		t.Run(target.model+"/native", func(t *testing.T) {
			_, model := target.start(t, provider.Config{})
			loopeval.Pass(t, loopeval.Agent(model), "")
		})
		for _, name := range framework.Names() {
			t.Run(target.model+"/"+name, func(t *testing.T) {
				t.Parallel()
				_, model := target.start(t, provider.Config{})
				agent, err := framework.Use(loopeval.Agent(model), framework.Config{Name: name, Python: testenv.FrameworkPython(t)})
				if err != nil {
					t.Fatal(err)
				}
				loopeval.Pass(t, agent, name)
			})
		}
	}
}

// Eino's adapter is a module of its own, so its half of this test is there.
func TestEinoPassesTheSameEval(t *testing.T) {
	var mocks []string
	for _, target := range oneForEachAPI() {
		server := httptest.NewServer(&mock{target: target, t: t})
		defer server.Close()
		mocks = append(mocks, target.model+"="+server.URL)
	}
	cmd := exec.CommandContext(t.Context(), "go", "-C", "../interop/eino", "test", "-count=1", "-v", "-run=TestTheEvalOnMocks")
	cmd.Env = append(os.Environ(), "SYNTH_TEST_MOCKS="+strings.Join(mocks, " "))
	if out, err := cmd.CombinedOutput(); err != nil || strings.Count(string(out), "--- PASS: TestTheEvalOnMocks/") != len(mocks) {
		t.Errorf("%v\n%s", err, out)
	}
}
