package search

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth/internal/test/testenv"
)

func openRoot(t testing.TB, dir string) *os.Root {
	t.Helper()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return root
}

func ripgrep(t testing.TB, dir, pattern string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "rg"), "--no-config", "--hidden", "--no-ignore-parent", "--no-require-git", "-n", "-e", pattern)
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func places(output string) []string {
	var found []string
	for line := range strings.Lines(output) {
		fields := strings.SplitN(line, ":", 3)
		found = append(found, fields[0]+":"+fields[1])
	}
	slices.Sort(found)
	return found
}

var patterns = []struct{ name, pattern string }{
	{"literal", `ErrUnexpectedEOF`},
	{"regexp", `func \(\w+ \*\w+\) Close\(`},
	{"any-case", `(?i)deadline exceeded`},
	{"alternatives", `FIXME|XXX|Deprecated:`},
	{"no-literal", `^[A-Z]{4,}\s[a-z]{4,}`},
}

func TestGrepFindsTheLinesThatRipgrepDoes(t *testing.T) {
	dir := filepath.Join(testenv.GoSource(t), "net")
	for _, pattern := range []string{patterns[0].pattern, patterns[1].pattern, patterns[2].pattern, patterns[3].pattern, `^\)$`, `(Get|Put)?Idle(?i:conn)s?\b`, `[A-Z]{12}`} {
		got, notes, err := Grep(t.Context(), openRoot(t, dir), Query{Pattern: pattern, Start: ".", Limit: 1e6})
		if err != nil || notes != nil {
			t.Fatal(err, notes)
		}
		if diff := cmp.Diff(places(ripgrep(t, dir, pattern)), places(got)); diff != "" {
			t.Errorf("%s:\n%s", pattern, diff)
		}
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		".gitignore":     "\uFEFF*.log\r\n!keep.log\n/top\nbuild/\ndocs/**/*.tmp\nout/**\n!out/kept\n# note\n\\#hash\n{a,b}\nspace  \n",
		"sub/.gitignore": "local\n!again.log\n/deep/x\n",
	}
	for name := range strings.FieldsSeq(`a x.log keep.log top sub/top build/x sub/build/y sub2/build docs/a/b/c.tmp docs/c.tmp c.tmp
		out/x out/kept #hash {a,b} space local sub/local sub/again.log sub/other.log sub/deep/x sub/deep/y sub/z/deep/x`) {
		files[name] = ""
	}
	root := openRoot(t, dir)
	for name, content := range files {
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := root.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) []string {
		out, err := exec.Command(testenv.Program(t, "git"), append([]string{"-C", dir, "-c", "core.excludesFile="}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	git("init", "-q")
	for _, start := range []string{".", "sub", "sub/deep"} {
		got, _, err := Glob(t.Context(), root, start, "*", nil)
		slices.Sort(got)
		if diff := cmp.Diff(git("ls-files", "--others", "--exclude-standard", start), got); diff != "" || err != nil {
			t.Errorf("from %s: %v\n%s", start, err, diff)
		}
	}
}

// The two take turns, so that both meet the same load.
func BenchmarkGrepAgainstRipgrep(b *testing.B) {
	dir := testenv.GoSource(b)
	root := openRoot(b, dir)
	for _, p := range patterns {
		b.Run(p.name, func(b *testing.B) {
			ripgrep(b, dir, p.pattern) // fills the page cache
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				if _, _, err := Grep(b.Context(), root, Query{Pattern: p.pattern, Start: ".", Limit: 1e6}); err != nil {
					b.Fatal(err)
				}
				middle := time.Now()
				ripgrep(b, dir, p.pattern)
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "x-ripgrep")
		})
	}
}
