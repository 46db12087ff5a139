package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestGlobsAsModelsWriteThem(t *testing.T) {
	k := folder(t, "a.js", "x", "a.test.js", "x", "src/b.ts", "x", "src/b.test.js", "x", "vendor/c.js", "x", "my notes, old.md", "x", "app/[id]/d.tsx", "x")
	for glob, want := range map[string]string{
		"!*.test.js":              "a.js|app/[id]/d.tsx|my notes, old.md|src/b.ts|vendor/c.js",
		"*.tsx,*.ts":              "app/[id]/d.tsx|src/b.ts",
		"*.tsx, *.ts":             "app/[id]/d.tsx|src/b.ts",
		"*.tsx *.ts":              "app/[id]/d.tsx|src/b.ts",
		"*.{ts,js},!*.test.js":    "a.js|src/b.ts|vendor/c.js",
		"*.js !vendor !*.test.js": "a.js",
		"*.js,!vendor/,!src/**":   "a.js|a.test.js",
		"src/*,!src/*.test.js":    "src/b.ts",
		"src/":                    "src/b.test.js|src/b.ts",
		"./*.js":                  "a.js|a.test.js",
		"my notes, old.md":        "my notes, old.md",
		"my *.md":                 "my notes, old.md",
	} {
		for tool, a := range map[string]args{"grep": {"pattern": "x", "glob": glob, "files_only": true}, "glob": {"pattern": glob}} {
			found := strings.Split(must(call(t, k, tool, a)).Text, "\n")
			slices.Sort(found)
			if got := strings.Join(found, "|"); got != want {
				t.Errorf("%s %s: got %s, want %s", tool, glob, got, want)
			}
		}
	}
	wantText(t, k, "grep", args{"pattern": "x", "path": "app/[id]", "glob": "*.tsx"}, "app/[id]/d.tsx:1:x")
	wantText(t, k, "grep", args{"pattern": "x", "glob": "*.(js|ts)"}, "No matches.\n[No file in . matches the glob \"*.(js|ts)\", so nothing was searched]")
}

func TestGrepReadsUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text := must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.Repeat("filler\r\n", 9000) + "blåbær\r\n"))
		k := folder(t, "log.txt", text, "binary", "blåbær\x00")
		wantText(t, k, "grep", args{"pattern": "blåbær"}, "log.txt:9001:blåbær")
	}
}

func TestEveryByteOfALongLineCanBeRead(t *testing.T) {
	line := strings.Repeat("é€😀x", 20_000) + "needle"
	k := folder(t, "data.json", "first\n"+line+"\r\nlast")
	more := regexp.MustCompile(` \[\d+ more bytes in this line: read from offset 2, column (\d+)\]$`)
	var whole strings.Builder
	for column := 1; column > 0; {
		page := must(call(t, k, "read_file", args{"path": "data.json", "offset": 2, "column": column})).Text
		piece, _, _ := strings.Cut(strings.TrimPrefix(page, "2\t"), "\n")
		column = 0
		if note := more.FindStringSubmatch(piece); note != nil {
			piece = strings.TrimSuffix(piece, note[0])
			column = must(strconv.Atoi(note[1]))
		}
		whole.WriteString(piece)
	}
	if whole.String() != line {
		t.Errorf("read %d bytes of %d, or not the same ones", whole.Len(), len(line))
	}

	hit := must(call(t, k, "grep", args{"pattern": "needle"})).Text
	column := must(strconv.Atoi(regexp.MustCompile(`from column (\d+)`).FindStringSubmatch(hit)[1]))
	wantText(t, k, "read_file", args{"path": "data.json", "offset": 2, "column": column}, "2\t"+line[column-1:]+"\n3\tlast\n")
	if _, err := call(t, k, "read_file", args{"path": "data.json", "column": 6}); err == nil || !strings.Contains(err.Error(), "line 1 has 5 bytes") {
		t.Errorf("got %v", err)
	}
}
