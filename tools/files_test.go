package tools

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
)

type args = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes a root from names and contents in turn.
func folder(t testing.TB, files ...string) Kit {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		check(t, os.WriteFile(name, []byte(files[i+1]), 0o644))
	}
	return Kit{Root: dir}
}

func contentOf(k Kit, name string) string {
	data, _ := os.ReadFile(filepath.Join(k.Root, name))
	return string(data)
}

func call(t testing.TB, k Kit, name string, a args) (synth.Value, error) {
	return must(k.Only(name)).Tools[0].Run(t.Context(), must(json.Marshal(a)))
}

func wantText(t *testing.T, k Kit, name string, a args, want string) {
	t.Helper()
	if got, err := call(t, k, name, a); err != nil || got.Text != want {
		t.Errorf("%s %v\ngot  %.500q, %v\nwant %.500q", name, a, got.Text, err, want)
	}
}

func wantError(t *testing.T, k Kit, name string, a args, want string) {
	t.Helper()
	if got, err := call(t, k, name, a); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %v\ngot %q, %v\nwant an error with %q", name, a, got.Text, err, want)
	}
}

func TestTheKitHasNoShellUntilAsked(t *testing.T) {
	for _, engine := range searchEngines {
		t.Setenv(engine.variable, "")
	}
	for want, kit := range map[string]synth.Toolkit{
		"read_file write_file edit_file glob grep http_request web_fetch":       Kit{}.All(),
		"read_file write_file edit_file glob grep shell http_request web_fetch": Kit{Shell: &Shell{}}.All(),
		"read_file glob grep web_fetch":                                         Kit{ReadOnly: true, Shell: &Shell{}}.All(),
		"shell grep":                                                            must(Kit{}.Only("shell", "grep")),
	} {
		var names []string
		for _, tool := range kit.Tools {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := (Kit{}).Only("bash"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestNoFileToolLeavesTheRoot(t *testing.T) {
	outer := folder(t, "secret", "hidden", "root/a", "a")
	k := Kit{Root: filepath.Join(outer.Root, "root")}
	check(t, os.Symlink("..", filepath.Join(k.Root, "up")))
	check(t, os.Symlink("../secret", filepath.Join(k.Root, "link")))
	check(t, os.Symlink("../new", filepath.Join(k.Root, "dangling")))
	for _, name := range []string{"../secret", "up/secret", "link", filepath.Join(outer.Root, "secret"), "dangling", "up/new", "dangling/x"} {
		wantError(t, k, "read_file", args{"path": name}, "")
		wantError(t, k, "write_file", args{"path": name, "content": "x"}, "")
		wantError(t, k, "edit_file", args{"path": name, "old_string": "hidden", "new_string": "x"}, "")
		wantError(t, k, "grep", args{"path": name, "pattern": "hidden"}, "")
	}
	wantText(t, k, "grep", args{"pattern": "hidden"}, "No matches.")
	wantText(t, k, "glob", args{"pattern": "up/*"}, "No files match.")
	wantText(t, k, "glob", args{"pattern": "../*"}, "No files match.")
	wantText(t, k, "read_file", args{"path": filepath.Join(k.Root, "a")}, "1\ta\n")
	if entries := must(os.ReadDir(outer.Root)); len(entries) != 2 || contentOf(outer, "secret") != "hidden" {
		t.Errorf("the outer folder changed: %v", entries)
	}
}

func TestReadFile(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00"
	k := folder(t, "text", "a\r\nb\nc", "empty", "", "utf16", "\xff\xfeh\x00i\x00", "bom", "\uFEFFhi", "bin", "a\x00b", "pic", png,
		"long", strings.Repeat("x", 200_000)+"\nend\n")
	wantText(t, k, "read_file", args{"path": "text"}, "1\ta\n2\tb\n3\tc\n")
	wantText(t, k, "read_file", args{"path": "text", "offset": 2, "limit": 1}, "2\tb\n[The file goes on: read from offset 3.]\n")
	wantText(t, k, "read_file", args{"path": "empty"}, "(the file is empty)")
	wantText(t, k, "read_file", args{"path": "utf16"}, "1\thi\n")
	wantText(t, k, "read_file", args{"path": "bom"}, "1\thi\n")
	wantText(t, k, "read_file", args{"path": "bin"}, "bin is a binary file (application/octet-stream, 3 bytes).")
	wantText(t, k, "read_file", args{"path": "long"}, "1\t"+strings.Repeat("x", 8000)+" [192000 more bytes in this line: read from offset 1, column 8001]\n2\tend\n")
	wantError(t, k, "read_file", args{"path": "text", "offset": 4}, "has 3 lines")
	wantError(t, k, "read_file", args{"path": "."}, "is a folder")
	wantError(t, k, "read_file", args{"path": "none"}, "does not exist")
	if got := must(call(t, k, "read_file", args{"path": "pic"})); len(got.Files) != 1 || string(got.Files[0].Data) != png {
		t.Errorf("got %+v", got)
	}
}

func TestWritesMakeFoldersAndKeepModesAndLinks(t *testing.T) {
	k := folder(t, "run.sh", "old\n")
	check(t, os.Chmod(filepath.Join(k.Root, "run.sh"), 0o775))
	check(t, os.Symlink("run.sh", filepath.Join(k.Root, "link")))
	must(call(t, k, "write_file", args{"path": "a/b/c", "content": "new"}))
	must(call(t, k, "write_file", args{"path": "link", "content": "x\n"}))
	wantText(t, k, "edit_file", args{"path": "link", "old_string": "x", "new_string": "y"}, "--- a/run.sh\n+++ b/run.sh\n@@ -1 +1 @@\n-x\n+y\n")
	mode := must(os.Stat(filepath.Join(k.Root, "run.sh"))).Mode()
	if entries := must(os.ReadDir(k.Root)); contentOf(k, "a/b/c") != "new" || contentOf(k, "run.sh") != "y\n" || mode != 0o775 || len(entries) != 3 {
		t.Errorf("got mode %v and %v", mode, entries)
	}
}

func TestABatchWithAnAmbiguousEditWritesNothing(t *testing.T) {
	const text = "a\nreturn nil\nreturn nil\nreturn nil\n"
	k := folder(t, "f", text)
	edits := []args{{"old_string": "a", "new_string": "b"}, {"old_string": "return nil", "new_string": ""}}
	wantError(t, k, "edit_file", args{"path": "f", "edits": edits}, "edit 2 of 2: old_string matches 3 places, at lines 2, 3, 4")
	wantError(t, k, "edit_file", args{"path": "f", "old_string": "a"}, "new_string is missing")
	if contentOf(k, "f") != text {
		t.Fatal("the file changed")
	}
	edits[1]["replace_all"] = true
	must(call(t, k, "edit_file", args{"path": "f", "edits": edits}))
	if got := contentOf(k, "f"); got != "b\n\n\n\n" {
		t.Errorf("got %q", got)
	}
}

func TestGlobAndGrep(t *testing.T) {
	k := folder(t, ".gitignore", "skip/", "skip/x.go", "hit", "a.go", "1\nhit\n3\nHIT\n5\n6\n7\nhit", "src/b.go", "hit\r\n", "c.bin", "hit\x00")
	check(t, os.Chtimes(filepath.Join(k.Root, "a.go"), time.Time{}, time.Unix(1, 0)))
	wantText(t, k, "glob", args{"pattern": "*.go"}, "src/b.go\na.go")
	wantText(t, k, "glob", args{"pattern": "./*.go"}, "a.go")
	wantText(t, k, "glob", args{"pattern": filepath.Join(k.Root, "src/*.{go,c}")}, "src/b.go")
	wantText(t, k, "glob", args{"pattern": "*.go", "limit": 1}, "src/b.go\n[1 older files match too; narrow the pattern or raise the limit]")
	wantText(t, k, "grep", args{"pattern": "^hit$"}, "a.go:2:hit\na.go:8:hit\nsrc/b.go:1:hit")
	wantText(t, k, "grep", args{"pattern": "hit", "files_only": true, "glob": "b.*"}, "src/b.go")
	wantText(t, k, "grep", args{"pattern": "hit", "path": "a.go", "ignore_case": true, "context": 1},
		"a.go-1-1\na.go:2:hit\na.go-3-3\na.go:4:HIT\na.go-5-5\na.go-7-7\na.go:8:hit")
	wantText(t, k, "grep", args{"pattern": "hit", "limit": 1}, "a.go:2:hit\n[Stopped after 1 matches; narrow the search or raise the limit]")
	wantError(t, k, "grep", args{"pattern": "f("}, "literally")
	wantError(t, k, "grep", args{"pattern": "x", "path": "none"}, "does not exist")
}

// It reads the last page, so the whole file passes through.
func BenchmarkReadOnePageOfAGigabyte(b *testing.B) {
	const lines = 1 << 23
	k := folder(b)
	file := must(os.Create(filepath.Join(k.Root, "big")))
	w, line := bufio.NewWriter(file), strings.Repeat("x", 127)
	for range lines {
		fmt.Fprintln(w, line)
	}
	check(b, w.Flush())
	check(b, file.Close())
	b.ReportAllocs()
	for b.Loop() {
		must(call(b, k, "read_file", args{"path": "big", "offset": lines - 200}))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-OS")
}
