package agentfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/synth/synth/agentfile"
)

func TestFindTellsAgentFilesFromTheirNeighbours(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"broken.json":  "{\n  \"model\": \"test\",\n",
		"compact.json": `{"name": "a", "model": "test"}`,
		"plain.yaml":   "name: a\ninstructions: Be brief.\n",
		"cases.json":   "[\n  {\n    \"tools\": [\"grep\"]\n  }\n]",
		"run.json":     "{\n  \"records\": [{\n    \"model\": \"test\"\n  }]\n}",
		"compose.yaml": "services:\n  model:\n    image: x\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for _, path := range agentfile.Find(dir) {
		got = append(got, filepath.Base(path))
	}
	if want := []string{"broken.json", "compact.json", "plain.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
