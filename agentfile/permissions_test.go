package agentfile_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/interop/mcp"
)

func TestAFlowsRulesBindMembersThatHaveTheirOwn(t *testing.T) {
	const member = "{name: writer, model: direct, tools: [write_file], permissions: {allow: [write_file]}}"
	for _, text := range []string{
		"pipeline: [" + member + "]", "parallel: [{pipeline: [" + member + "]}]", "entrypoints: [" + member + "]",
	} {
		file, err := load(t, text+"\npermissions: {deny: [write_file]}")
		if err != nil {
			t.Fatal(err)
		}
		for _, runner := range flow.Entrypoints(file.Runner) {
			_, err := synth.Run(t.Context(), runner, `{"tool": "write_file", "input": {"path": "out", "content": "x"}}`)
			if _, missing := os.Stat(filepath.Join(filepath.Dir(file.Path), "out")); missing == nil || !strings.Contains(fmt.Sprint(err), "permission denied") {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func TestARuleThatMatchesNoToolIsReported(t *testing.T) {
	file, err := load(t, "model: test\npermissions: {ask: [pay, grep, helper], deny: [\"read_file(x)\"]}\nteam: [{name: helper, tools: [grep]}]")
	if err != nil || len(file.Warnings) != 1 || !strings.HasSuffix(file.Warnings[0], `line 2: the permission rule "pay" matches no tool`) {
		t.Fatalf("got %+v, %v", file, err)
	}

	var progress strings.Builder
	file, err = load(t, "model: test\npermissions: {deny: [drop, wipe]}\nmcp: [{name: db, url: '"+shopServer(t)+"'}]", agentfile.Options{Progress: &progress})
	if err != nil || file.Warnings != nil {
		t.Fatalf("got %+v, %v", file, err)
	}
	for range 2 {
		if _, err := synth.Run(t.Context(), file.Runner, "hello"); err != nil {
			t.Fatal(err)
		}
	}
	if got := progress.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, `"wipe" matches no tool`) {
		t.Errorf("got %q", got)
	}
}

// shopServer returns the address of an MCP server with the tools drop, get and put.
func shopServer(t *testing.T) string {
	offered := &mcp.Server{}
	for _, name := range []string{"drop", "get", "put"} {
		offered.Tools = append(offered.Tools, synth.NewTool(name, "Do it.", func(context.Context, struct{}) (string, error) { return "done", nil }))
	}
	web := httptest.NewServer(offered)
	t.Cleanup(web.Close)
	return web.URL
}

func TestOtherProgramsRestrictionsHold(t *testing.T) {
	url := shopServer(t)
	for keys, want := range map[string]string{
		`"enabled": true, "tools": ["*"]`:                         "drop get put",
		`"enabled": false`:                                        "",
		`"disabledTools": ["drop", "gone"]`:                       "get put",
		`"disabled_tools": ["drop"]`:                              "get put",
		`"includeTools": ["get", "put"], "excludeTools": ["put"]`: "get",
		`"includeTools": []`:                                      "",
		`"includeTools": ["get"], "tools": ["get", "put"]`:        "get",
	} {
		file, err := load(t, fmt.Sprintf(`{"model": "test", "mcpServers": {"db": {"url": %q, %s}}}`, url, keys))
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, kit := range file.Runner.(*synth.Agent).Toolkits {
			loaded, err := kit.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for _, tool := range loaded {
				names = append(names, strings.TrimPrefix(tool.Name, "db__"))
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}
