package checks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

func guides(t *testing.T) []string {
	found, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "guides", "*.md"))
	if len(found) == 0 {
		t.Fatal("there are no guides")
	}
	return found
}

// Each guide is a module outside the checkout, whose commands must print what the page shows.
func TestEveryGuideWorksAsWritten(t *testing.T) {
	root := testenv.Root(t)
	mod := strings.Replace(read(t, filepath.Join(root, "go.mod")), "module "+module, "module example.com/guide", 1)
	mod += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, root)
	for _, page := range guides(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{"go.mod": mod, "go.sum": read(t, filepath.Join(root, "go.sum"))} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			readTutorial(t, page, freeAddress(t)).follow(t, dir)
		})
	}
}
