package agentfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/internal/host/bundle"
)

// telltale matches a key that agent files have and a folder's other YAML and JSON seldom does.
var telltale = regexp.MustCompile(`(?im)^([\s{]*")?(model|agent_config|instructions|instructions_file|tools|pipeline|parallel|team|graph|entrypoints)"?\s*:`)

func looksLikeAgent(data []byte) bool {
	if !json.Valid(data) {
		return telltale.Match(data)
	}
	// Exported runs, reports and datasets have such keys too, but further in.
	var top map[string]json.RawMessage
	_ = json.Unmarshal(data, &top) // a list has no keys
	for key := range top {
		if telltale.MatchString(key + ":") {
			return true
		}
	}
	return false
}

// Find returns the files in dir that look like agent files. It does not check that they are valid.
func Find(dir string) []string {
	var found []string
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		extension := filepath.Ext(name)
		if entry.IsDir() || strings.HasPrefix(name, ".") || name == bundle.ManifestName || !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
			continue
		}
		if data, _ := readBounded(path); name == "agent"+extension || looksLikeAgent(data) {
			found = append(found, path)
		}
	}
	return found
}
