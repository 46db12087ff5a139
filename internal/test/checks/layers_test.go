package checks

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

const module = "github.com/synth/synth"

// A public package imports only from lower rows, directly or through internal ones.
var rows = [][]string{
	{"llm", "journal"},
	{"", "journal/storetest"},
	{
		"provider/anthropic", "provider/openai", "provider/gemini", "provider/ollama", "provider/bedrock",
		"store/sqlite", "store/postgres", "store/redis",
		"tools", "skill", "memory", "guard", "verify", "flow", "trace", "trace/otlp", "synthtest", "synthtest/modeltest",
	},
	{"provider/local", "eval", "client", "interop/mcp", "interop/a2a", "interop/framework"},
	{"provider", "store", "server"},
	{"agentfile", "app", "deploy/temporal", "deploy/agentcore"},
	{"cmd/synth"},
}

// heavy lists, for a large dependency, the only public packages that may link it.
var heavy = map[string][]string{
	"github.com/aws/":                                              {"provider/bedrock", "provider", "agentfile", "deploy/agentcore"},
	module + "/internal/agentcore/":                                {"deploy/agentcore"},
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore":        {"deploy/agentcore"},
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol": {},
	"github.com/google/go-containerregistry":                       {},
	"modernc.org/sqlite":                                           {"store/sqlite", "store"},
	"github.com/jackc/":                                            {"store/postgres", "store"},
	"go.temporal.io/":                                              {"deploy/temporal"},
	module + "/deploy/":                                            {},
	"github.com/spf13/co":                                          {"app"},
}

func rowOf(path string) int {
	name := strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	return slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, name) })
}

func public(path string) bool {
	return strings.HasPrefix(path, module) && !strings.Contains(path, "/internal/") && !strings.Contains(path, "/examples/")
}

func run(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	var errors strings.Builder
	cmd.Dir, cmd.Stderr = dir, &errors
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, out, errors.String())
	}
	return string(out)
}

func TestPackagesKeepToTheirRows(t *testing.T) {
	for line := range strings.Lines(run(t, testenv.Root(t), nil, "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
		path, deps := strings.Fields(line)[0], strings.Fields(line)[1:]
		if !public(path) {
			continue
		}
		row, name := rowOf(path), strings.TrimPrefix(path, module+"/")
		if row < 0 {
			t.Errorf("%s is in no row", path)
		}
		for _, dep := range deps {
			if public(dep) && rowOf(dep) >= row {
				t.Errorf("%s imports %s, which is not in a lower row", path, dep)
			}
			host, _, _ := strings.Cut(dep, "/")
			outside := strings.Contains(host, ".") && !strings.HasPrefix(dep, module) && !strings.HasPrefix(dep, "github.com/google/jsonschema-go")
			if outside && row < 2 && name != "journal/storetest" {
				t.Errorf("%s is part of the core, and imports %s", path, dep)
			}
			for prefix, allowed := range heavy {
				if strings.HasPrefix(dep, prefix) && name != "cmd/synth" && !slices.Contains(allowed, name) {
					t.Errorf("%s links %s", path, dep)
				}
			}
		}
	}
}
