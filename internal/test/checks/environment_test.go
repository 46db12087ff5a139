package checks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

var ownVariable = regexp.MustCompile(`\b(SYNTH|AGENTCORE)_[A-Z_]*[A-Z]\b`)

func TestEveryVariableIsDocumented(t *testing.T) {
	root := testenv.Root(t)
	documented := ownVariable.FindAllString(read(t, filepath.Join(root, "docs", "environment.md")), -1)
	used := map[string]string{}
	sources := run(t, root, nil, "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "./...")
	for line := range strings.Lines(sources) {
		if file := strings.TrimSpace(line); filepath.Base(filepath.Dir(file)) != "testenv" {
			for _, name := range ownVariable.FindAllString(read(t, file), -1) {
				used[name] = file
			}
		}
	}
	for name, file := range used {
		if !slices.Contains(documented, name) {
			t.Errorf("%s has %s, and docs/environment.md does not", file, name)
		}
	}
	for _, name := range documented {
		if used[name] == "" {
			t.Errorf("docs/environment.md has %s, and no source does", name)
		}
	}
}
