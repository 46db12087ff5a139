package edit

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

// A disturbance is a way in which models misquote. It is applied to the search
// text and the replacement alike, except one that changes content.
type disturbance struct {
	name    string
	apply   func(text, commonIndent string) string
	content bool
}

func perLine(pattern, with string) func(string, string) string {
	re := regexp.MustCompile("(?m)" + pattern)
	return func(text, _ string) string { return re.ReplaceAllString(text, with) }
}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

func spaces(width int) func(string, string) string {
	return func(text, _ string) string {
		return leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat(" ", width*len(tabs)) })
	}
}

func dedent(text, common string) string { return strings.ReplaceAll("\n"+text, "\n"+common, "\n")[1:] }

var (
	unalign = perLine("^([\t]*[^\\s\"'`]+)  +", "$1 ")
	escaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, `"`, `\"`)
)

var disturbances = []disturbance{
	{name: "none", apply: func(s, _ string) string { return s }},
	{name: "trailing space", apply: perLine(`([{,)])$`, "$1 ")},
	{name: "four spaces for a tab", apply: spaces(4)},
	{name: "two spaces for a tab", apply: spaces(2)},
	{name: "dedented", apply: dedent},
	{name: "indented", apply: perLine(`^(.)`, "\t$1")},
	{name: "dedented, with spaces", apply: func(s, common string) string { return spaces(4)(dedent(s, common), "") }},
	{name: "first line bare, with spaces", apply: func(s, _ string) string { return strings.TrimLeft(spaces(4)(s, ""), " ") }},
	{name: "alignment lost", apply: unalign},
	{name: "blank lines lost", apply: perLine(`\n\n+`, "\n")},
	{name: "blank lines around", apply: func(s, _ string) string { return "\n\n" + s + "\n\n" }},
	{name: "escaped twice", apply: func(s, _ string) string { return escaper.Replace(s) }},
	{name: "a word changed", content: true, apply: func(s, _ string) string {
		middle := len(s) / 2
		return s[:middle] + "zq" + s[middle:]
	}},
	{name: "a line invented", content: true, apply: func(s, common string) string {
		return strings.Replace(s+"\n", "\n", "\n"+common+"invented()\n", 1)
	}},
}

func goSources(t *testing.T) [][]string {
	t.Helper()
	var files [][]string
	for _, dir := range []string{"net/http", "go", "encoding", "os", "text"} {
		err := filepath.WalkDir(filepath.Join(testenv.GoSource(t), dir), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") {
				return err
			}
			data, err := os.ReadFile(name)
			if len(data) > 2000 && len(data) < 30_000 && !strings.Contains(string(data), "\r") {
				files = append(files, strings.Split(string(data), "\n"))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// change edits one line of a block, or adds one at the same depth.
func change(r *rand.Rand, block []string) []string {
	i := r.IntN(len(block))
	for strings.TrimSpace(block[i]) == "" {
		i--
	}
	edited := indentOf(block[i]) + "edited()"
	if r.IntN(2) == 0 {
		return slices.Insert(slices.Clone(block), i+1, edited)
	}
	return slices.Replace(slices.Clone(block), i, i+1, edited)
}

// The oracle knows nothing of matching: it makes the intended edit by line
// number, and the result must be that file, byte for byte.
func TestNoWrongWriteInTenThousandDisturbedEdits(t *testing.T) {
	files, r := goSources(t), rand.New(rand.NewPCG(1, 2))
	type tally struct{ tried, applied, ambiguous, elsewhere int }
	tallies := make([]tally, len(disturbances))
	for n := 0; n < 10_000; {
		lines := files[r.IntN(len(files))]
		from := r.IntN(len(lines))
		to := min(len(lines), from+1+r.IntN(10))
		block := lines[from:to]
		if strings.TrimSpace(block[0]) == "" || strings.TrimSpace(block[len(block)-1]) == "" {
			continue
		}
		changed := change(r, block)
		common := indentOf(block[0])
		for _, l := range block {
			for l != "" && !strings.HasPrefix(l, common) {
				common = common[:len(common)-1]
			}
		}
		kind := n % len(disturbances)
		d, quote, replacement := disturbances[kind], strings.Join(block, "\n"), strings.Join(changed, "\n")
		search := d.apply(quote, common)
		if search == quote && kind > 0 {
			continue
		}
		if !d.content {
			replacement = d.apply(replacement, common)
		}
		ending := []string{"\n", "\n", "\r\n"}[r.IntN(3)]
		file, want := strings.Join(lines, ending), strings.Join(slices.Concat(lines[:from], changed, lines[to:]), ending)
		if kind > 0 && strings.Contains(strings.Join(lines, "\n"), search) {
			// The misquote happens to be exact, and exact matches are taken literally.
			tallies[kind].elsewhere++
			continue
		}
		n++
		tallies[kind].tried++
		got, err := Apply(file, search, replacement, false)
		switch {
		case err != nil:
			if strings.Contains(err.Error(), " places, at lines") {
				tallies[kind].ambiguous++
			}
		case d.content || got.Content != want && (d.name != "blank lines lost" || !sameButBlankLines(got.Content, want)):
			t.Errorf("%s: wrong write by %s\nblock       %q\nsearch      %q\nreplacement %q\nwrote       %q", d.name, got.Strategy,
				quote, search, replacement, got.Content[len(strings.Join(lines[:from], ending)):][:min(len(replacement), len(got.Content)-len(strings.Join(lines[:from], ending)))])
		default:
			tallies[kind].applied++
		}
	}
	var layout tally
	for kind, c := range tallies {
		t.Logf("%-30s %+v", disturbances[kind].name, c)
		if !disturbances[kind].content {
			layout.tried, layout.applied, layout.ambiguous = layout.tried+c.tried, layout.applied+c.applied, layout.ambiguous+c.ambiguous
		}
	}
	t.Logf("with the content right: %+v", layout)
	if 100*layout.applied < 95*(layout.tried-layout.ambiguous) {
		t.Error("fewer than 95% of the edits with a unique place were applied")
	}
}

// sameButBlankLines allows for a quote that does not say which side of a lost
// blank line the new one goes.
func sameButBlankLines(a, b string) bool {
	content := func(s string) []string {
		return slices.DeleteFunc(strings.Split(s, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	}
	return slices.Equal(content(a), content(b)) && strings.Count(a, "\n") == strings.Count(b, "\n")
}
