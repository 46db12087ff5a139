package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newParser returns a parser that within a line knows only `code` and **bold**. The rest of
// Markdown's inline syntax would take characters out of 2*3*4, __init__.py, C:\*.txt or f[i](x).
func newParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(bold{}, 500)),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
}

// bold parses ** around whole words, and so not that of 2**8 or src/**/*.go.
type bold struct{}

func (bold) Trigger() []byte { return []byte{'*'} }

func (b bold) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	marks := parser.ScanDelimiter(line, before, 2, b)
	if marks == nil || marks.OriginalLength != 2 || before == '*' {
		return nil
	}
	after, _ := utf8.DecodeRune(line[2:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	marks.CanOpen = marks.CanOpen && (unicode.IsSpace(before) || strings.ContainsRune(`("|`, before)) && (inWord(after) || strings.ContainsRune("`\"$", after))
	marks.CanClose = marks.CanClose && !strings.ContainsRune("/(", before) && !inWord(after) && after != '/'
	marks.Segment = segment.WithStop(segment.Start + 2)
	block.Advance(2)
	pc.PushDelimiter(marks)
	return marks
}

func (bold) IsDelimiter(b byte) bool { return b == '*' }

func (bold) CanOpenCloser(_, _ *parser.Delimiter) bool { return true }

func (bold) OnMatch(consumed int) ast.Node { return ast.NewEmphasis(consumed) }
