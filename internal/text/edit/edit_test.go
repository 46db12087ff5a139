package edit

import (
	"strings"
	"testing"
)

func TestEditsThatApply(t *testing.T) {
	for _, c := range []struct {
		name, file, search, replacement, want string
		strategy                              Strategy
	}{
		{"a CRLF file keeps its endings", "a\r\nb\r\nc\r\n", "b\n", "x\ny\n", "a\r\nx\r\ny\r\nc\r\n", Exact},
		{"a lone LF elsewhere stays", "a\nb\r\nc\r\n", "b\n", "x\ny\n", "a\nx\r\ny\r\nc\r\n", Exact},
		{"the last line has no ending", "a\r\nb", "b", "x\ny", "a\r\nx\r\ny", Exact},
		{"an exact match is inserted literally", "\t\tx\n", "x", "y\n z", "\t\ty\n z\n", Exact},
		{"the byte order mark stays", "\uFEFFa\nb\n", "a \nb", "c\nb", "\uFEFFc\nb\n", LineTrimmed},
		{"unchanged lines keep their trailing space", "a  \nb\nc \n", "a\nb\nc", "a\nB\nc", "a  \nB\nc \n", LineTrimmed},
		{
			"spaces become the file's tabs", "f {\n\tg {\n\t\tx()\n\t\tnext()\n", "    x()\n", "    if y {\n        x()\n    }\n",
			"f {\n\tg {\n\t\tif y {\n\t\t\tx()\n\t\t}\n\t\tnext()\n", Indentation,
		},
		{
			"Python searched at no depth", "class A:\n    def f():\n        if a:\n            b()\n        c()\n",
			"if a:\n    b()\n", "if a:\n    for x in y:\n        b()\n",
			"class A:\n    def f():\n        if a:\n            for x in y:\n                b()\n        c()\n", Indentation,
		},
		{"only the first line lost its depth", "\t\ta {\n\t\t\tb\n", "a { \n\t\t\tb", "c {\n\t\t\tb\n\t\t}", "\t\tc {\n\t\t\tb\n\t\t}\n", Indentation},
		{"alignment is forgiven", "a   = 1\nbcd = 2\n", "a = 1\nbcd = 2", "a = 1\nbcd = 3", "a   = 1\nbcd = 3\n", Whitespace},
		{"blank lines are forgiven and kept", "f {\n\n\ta\n\n\tb\n}\n", "f {\n\ta\n\tb\n}", "f {\n\ta\n\tc\n}", "f {\n\n\ta\n\n\tc\n}\n", BlockAnchor},
		{"blank lines around the quote", "a\nb\nc\n", "\n\nb\n\n", "\n\nx\n\n", "a\nx\nc\n", TrimmedBoundary},
		{"space around part of a line", "x := f(1)\n", " f(1) ", " g(1) ", "x := g(1)\n", TrimmedBoundary},
		{"deleted lines leave no gap", "a\n\tb\nc\n", "  b\n", "", "a\nc\n", Indentation},
		{"escaped twice", "say(\"a\")\nend\n", `say(\"a\")\nend`, `say(\"b\")\nend`, "say(\"b\")\nend\n", Escapes},
		{"all on request", "a a\r\na\n", "a", "b\n", "b\r\n b\r\n\r\nb\n\n", AllOccurrences},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Apply(c.file, c.search, c.replacement, c.strategy == AllOccurrences)
			if err != nil || got.Content != c.want || got.Strategy != c.strategy {
				t.Errorf("got %q by %s, %v\nwant %q by %s", got.Content, got.Strategy, err, c.want, c.strategy)
			}
		})
	}
}

func TestEditsThatWriteNothing(t *testing.T) {
	const function = "func f() {\n\tif a {\n\t\tb()\n\t}\n\treturn\n}\n"
	for _, c := range []struct{ name, file, search, replacement, want string }{
		{"an invented body between real anchors", function, "func f() {\n\tinvented()\n}", "x", "(block anchor); if it is the one, copy it exactly:\n1\tfunc f() {\n2\t\tif a {\n3\t\t\tb()\n4\t\t}\n5\t\treturn\n6\t}\n"},
		{"two lines and a line break", function, "func f() {\n}\n", "x", "1\tfunc f() {"},
		{"a similar block", function, "if z {\n\tb()\n}\nreturn", "x", "(context-aware)"},
		{"a similar line", "total := price * count\n", "total := price + count", "x", "1\ttotal := price * count"},
		{"several places", "return nil\nreturn nil\nx\nreturn nil\n", "return nil", "x", "3 places, at lines 1, 2, 4"},
		{"overlapping places", "a\na\na\n", "a\na", "x", "2 places"},
		{"several loose places", "\ta\n\tb\n\t\ta\n\t\tb\n", "a\nb", "x", "2 places"},
		{"space in a string is content", "s = \"a  b\"\n", `s = "a b"`, "x", "not found"},
		{"space between words is content", "a b\n", "ab", "x", "not found"},
		{"nesting is content", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()", "x", "indented unlike"},
		{"part of a word", "max = 1\n", " x = 1", " y = 1", "not found"},
		{"a line is not the end of a comment", "// stop()\n", "\tstop()\n", "\tgo()\n", "not found"},
		{"an escape that may be meant", "say(\"a\")\n", `say(\"a\")`, `say(\"a\n\")`, "not found"},
		{"an escape inside plain quotes", "a\nb\n", `a\nb`, `a\nsay("b\n")`, "not found"},
		{"nothing to find", "a", "", "x", "empty"},
		{"no change", "a", "a", "a", "the same"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Apply(c.file, c.search, c.replacement, false)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %q, %v\nwant an error with %q", got.Content, err, c.want)
			}
		})
	}
}
