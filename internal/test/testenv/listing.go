package testenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// HoldToListing compares a public surface with the file api/NAME.txt. A line that is
// gone breaks users. A new one must be listed, which `make api` does; it removes none.
func HoldToListing(t *testing.T, name string, lines []string) {
	t.Helper()
	path := filepath.Join(Root(t), "api", name+".txt")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(listed, lines) {
		t.Errorf("released and now gone or changed: %s", line)
	}
	added := without(lines, listed)
	if len(added) > 0 && os.Getenv("SYNTH_LIST_API") == "" {
		t.Errorf("not in api/%s.txt; if it is meant to last for good, run `make api`:\n%s", name, strings.Join(added, "\n"))
	} else if len(added) > 0 {
		all := slices.Compact(slices.Sorted(slices.Values(append(listed, added...))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
