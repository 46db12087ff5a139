package checks

import (
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

const module = "github.com/synth/synth"

// A row is one layer of the module. A package imports only from lower rows, from its
// own subtree, and from the helpers of its own row. A name that ends in a slash stands
// for every package below it. The longest name that matches a package decides its place.
type row struct{ packages, helpers []string }

var rows = []row{
	0: {packages: []string{"fault"}, helpers: []string{"internal/jitter", "internal/text/clip", "internal/text/pii", "internal/text/secrets", "internal/text/verbatim", "internal/text/words", "internal/codec/keyring", "internal/codec/strictjson", "internal/codec/schema"}},
	1: {packages: []string{"llm", "journal"}},
	2: {packages: []string{"internal/record", "internal/conversation", "internal/protocol/toolsearch"}},
	3: {packages: []string{"internal/engine"}},
	4: {packages: []string{"."}},
	5: {
		packages: []string{"provider/", "store/", "tools", "skill", "memory", "guard", "verify", "flow", "trace", "trace/otlp", "journal/storetest"},
		helpers: []string{
			"provider/internal/", "store/internal/", "tools/internal/",
			"internal/codec/", "internal/text/", "internal/protocol/", "internal/view/", "internal/proc", "internal/scripted", "internal/modelserver",
		},
	},
	6:  {packages: []string{"knowledge", "erase"}, helpers: []string{"internal/host", "internal/host/"}},
	7:  {packages: []string{"provider/local", "eval", "synthtest", "synthtest/", "client", "interop/", "knowledge/pdf"}, helpers: []string{"internal/host/bases"}},
	8:  {packages: []string{"provider", "store", "server"}, helpers: []string{"server/internal/"}},
	9:  {packages: []string{"agentfile", "app", "deploy/"}, helpers: []string{"internal/command/", "internal/agentcore/"}},
	10: {packages: []string{"cmd/synth", "examples/"}, helpers: []string{"cmd/synth/internal/", "internal/test/"}},
}

// lastCoreRow is the highest row that links only the standard library and the JSON Schema package.
const lastCoreRow = 4

// heavy lists, for a large dependency, the only public packages that may link it.
var heavy = map[string][]string{
	"github.com/aws/":                                              {"provider/bedrock", "provider", "agentfile", "deploy/agentcore"},
	module + "/internal/agentcore/":                                {"deploy/agentcore"},
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore":        {"deploy/agentcore"},
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol": {},
	"github.com/google/go-containerregistry":                       {},
	"modernc.org/sqlite":                                           {"store/sqlite", "store"},
	"github.com/jackc/":                                            {"store/postgres", "store"},
	"github.com/klippa-app/go-pdfium":                              {"knowledge/pdf", "agentfile"},
	"go.temporal.io/":                                              {"deploy/temporal"},
	module + "/deploy/":                                            {},
	"github.com/spf13/co":                                          {"app"},
}

// nameOf returns the path of one of the module's packages within it, or "" for any other.
func nameOf(path string) string {
	if path == module {
		return "."
	}
	if name, ok := strings.CutPrefix(path, module+"/"); ok {
		return name
	}
	return ""
}

// placeOf returns the row of a package, or -1, and whether it is a helper there.
func placeOf(name string) (number int, helper bool) {
	number, longest := -1, 0
	for i, r := range rows {
		for _, pattern := range slices.Concat(r.packages, r.helpers) {
			matches := name == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name, pattern)
			if matches && len(pattern) > longest {
				number, longest = i, len(pattern)
				helper = slices.Contains(r.helpers, pattern)
			}
		}
	}
	return number, helper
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

// listed yields each package of the module with one of its lists of packages: Imports or Deps.
func listed(t *testing.T, field string) iter.Seq2[string, []string] {
	out := run(t, testenv.Root(t), nil, "go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	return func(yield func(string, []string) bool) {
		for line := range strings.Lines(out) {
			if paths := strings.Fields(line); !yield(paths[0], paths[1:]) {
				return
			}
		}
	}
}

// libraries returns the names of the packages that users can import.
func libraries(t *testing.T) (names []string) {
	for path := range listed(t, "Imports") {
		if name := nameOf(path); public(path) && name != "cmd/synth" && !strings.HasPrefix(name, "docs/") {
			names = append(names, name)
		}
	}
	return names
}

func TestPackagesKeepToTheirRows(t *testing.T) {
	for path, imports := range listed(t, "Imports") {
		name := nameOf(path)
		own, _ := placeOf(name)
		if own < 0 {
			t.Errorf("%s is in no row", name)
		}
		for _, imported := range imports {
			other := nameOf(imported)
			if other == "" {
				continue
			}
			row, helper := placeOf(other)
			if row > own || row == own && !helper && !strings.HasPrefix(other, name+"/") {
				t.Errorf("%s, in row %d, imports %s, in row %d", name, own, other, row)
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyImport(t *testing.T) {
	for path, deps := range listed(t, "Deps") {
		name := nameOf(path)
		row, _ := placeOf(name)
		for _, dep := range deps {
			host, _, _ := strings.Cut(dep, "/")
			outside := strings.Contains(host, ".") && nameOf(dep) == "" && !strings.HasPrefix(dep, "github.com/google/jsonschema-go")
			if outside && row <= lastCoreRow {
				t.Errorf("%s is part of the core, and imports %s", name, dep)
			}
			for prefix, allowed := range heavy {
				if public(path) && strings.HasPrefix(dep, prefix) && name != "cmd/synth" && !slices.Contains(allowed, name) {
					t.Errorf("%s links %s", name, dep)
				}
			}
		}
	}
}

func TestTheTopInternalFolderStaysSmall(t *testing.T) {
	const most = 15
	entries, err := os.ReadDir(filepath.Join(testenv.Root(t), "internal"))
	if err != nil || len(entries) > most {
		t.Errorf("internal/ has %d entries, and may have %d (%v). Put a private package under its only user.", len(entries), most, err)
	}
}
