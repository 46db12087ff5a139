package checks

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/synth/synth/internal/test/testenv"
)

func pages(t *testing.T) []string {
	root := testenv.Root(t)
	top, _ := filepath.Glob(filepath.Join(root, "*.md"))
	docs, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return slices.Concat(top, docs, guides(t), []string{filepath.Join(root, "examples", "README.md")})
}

var (
	goBlock  = regexp.MustCompile("(?ms)^```go\n(.*?)^```")
	forgiven = regexp.MustCompile(`declared and not used|imported( as \w+)? and not used`)

	snippetImports = []string{
		"cmp", "context", "embed", "encoding/json", "errors", "fmt", "io", "io/fs", "log", "log/slog", "net/http", "os",
		"regexp", "slices", "strconv", "strings", "sync", "testing", "time",
	}
)

// A block is a whole file, or the body of a function that has a few things in scope.
const snippetFrame = `package snippet
import (%s)
var (ctx context.Context; agent *synth.Agent; model llm.Model; db journal.Store; t *testing.T)
func _() error {
//line %s:%d
%s
return nil
}`

func TestEveryGoSnippetCompiles(t *testing.T) {
	root, overlay := testenv.Root(t), map[string][]byte{}
	imports := slices.Clone(snippetImports)
	for _, name := range libraries(t) {
		imports = append(imports, path.Join(module, name))
	}
	// The tutorial's blocks add up to one program.
	dirs := []string{filepath.Join(root, "docs", "tutorial")}
	overlay[filepath.Join(dirs[0], "main.go")] = []byte("package main\nfunc main() {}")
	for name, text := range readTutorial(t, filepath.Join(root, tutorialPage), "").files {
		if stem, ok := strings.CutSuffix(name, ".go"); ok {
			overlay[filepath.Join(dirs[0], stem+"_file.go")] = []byte(text)
		}
	}
	for _, page := range pages(t) {
		if page == filepath.Join(root, tutorialPage) || slices.Contains(guides(t), page) { // a guide is run
			continue
		}
		text := read(t, page)
		for _, at := range goBlock.FindAllStringSubmatchIndex(text, -1) {
			line, code := 1+strings.Count(text[:at[2]], "\n"), text[at[2]:at[3]]
			if strings.Contains("\n"+code, "\npackage ") {
				code = fmt.Sprintf("//line %s:%d\n%s", page, line, code)
			} else {
				code = fmt.Sprintf(snippetFrame, `"`+strings.Join(imports, `"; "`)+`"`, page, line, code)
			}
			dirs = append(dirs, filepath.Join(root, "docs", fmt.Sprint("snippet", len(dirs))))
			overlay[filepath.Join(dirs[len(dirs)-1], "snippet.go")] = []byte(code)
		}
	}
	loaded, err := packages.Load(&packages.Config{Dir: root, Overlay: overlay, Mode: packages.NeedTypes | packages.NeedSyntax}, dirs...)
	if err != nil || len(loaded) != len(dirs) || len(dirs) == 1 {
		t.Fatalf("loaded %d of %d snippets: %v", len(loaded), len(dirs), err)
	}
	for _, pkg := range loaded {
		for _, fault := range pkg.Errors {
			if !forgiven.MatchString(fault.Msg) {
				t.Error(fault)
			}
		}
	}
}

var (
	link     = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	code     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unlinked = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), func(h []string) bool {
				return strings.ReplaceAll(unlinked.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), match[1])
			}
		}
	}
}
