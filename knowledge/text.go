package knowledge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/internal/text/webpage"
)

// This file reads plain text, Markdown and HTML.

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// decode returns a text file as UTF-8, with Unix line ends.
func decode(data []byte) (string, error) {
	if data = utf8text.Bytes(data); len(data) > maxTextBytes {
		return "", errTooMuchText
	}
	if other := utf8text.OtherEncoding(data); other != "" {
		encoding, _ := charset.Lookup(other)
		data, _ = encoding.NewDecoder().Bytes(data) // decoders replace bad input, and do not fail
	}
	if bytes.Count(data, []byte{0}) > max(1, len(data)/1000) || bytes.IndexByte(data, 1) >= 0 {
		return "", errors.New("it is not text; check its extension")
	}
	return lineEnds.Replace(string(data)), nil
}

func readText(_ context.Context, data []byte) (*Content, error) {
	text, err := decode(data)
	return &Content{Sections: []Section{{Text: text}}}, err
}

func readMarkdown(_ context.Context, data []byte) (*Content, error) {
	source, err := decode(data)
	if err != nil {
		return nil, err
	}
	o := new(outline)
	source, o.Metadata = cutFrontMatter(source)
	o.Title = o.Metadata["title"]
	delete(o.Metadata, "title")
	return o.addMarkdown(source), nil
}

var frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\z)`)

// cutFrontMatter takes a YAML mapping from the start of a Markdown file. Anything else there stays text.
func cutFrontMatter(source string) (rest string, metadata map[string]string) {
	const most = 16 << 10
	var fields map[string]any
	m := frontMatter.FindStringSubmatch(source[:min(len(source), most)])
	if m == nil || yaml.Unmarshal([]byte(m[1]), &fields) != nil || len(fields) == 0 {
		return source, nil
	}
	metadata = map[string]string{}
	for key, value := range fields {
		metadata[strings.ToLower(key)] = plainValue(value)
	}
	return source[len(m[0]):], metadata
}

func plainValue(value any) string {
	switch value := value.(type) {
	case nil, map[string]any:
		return ""
	case time.Time:
		return strings.TrimSuffix(value.Format(time.RFC3339), "T00:00:00Z")
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = plainValue(item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}

// blockParser finds headings without parsing the text within blocks.
var blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// addMarkdown keeps the text between headings as it is written.
func (o *outline) addMarkdown(source string) *Content {
	data, done := []byte(source), 0
	for node := blockParser.Parse(text.NewReader(data)).FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		lines := heading.Lines()
		first, last := lines.At(0), lines.At(lines.Len()-1)
		start, end := strings.LastIndexByte(source[:first.Start], '\n')+1, endOfLine(source, last.Stop-1)
		if !strings.Contains(source[start:first.Start], "#") {
			end = endOfLine(source, end) // it is underlined
		}
		o.text.WriteString(source[done:start])
		o.heading(heading.Level, strings.ReplaceAll(string(lines.Value(data)), "**", ""))
		done = end
	}
	o.text.WriteString(source[done:])
	return o.content()
}

func endOfLine(source string, from int) int {
	if at := strings.IndexByte(source[from:], '\n'); at >= 0 {
		return from + at + 1
	}
	return len(source)
}

func readHTML(ctx context.Context, data []byte) (*Content, error) {
	if data = utf8text.Bytes(data); len(data) > maxTextBytes {
		return nil, errTooMuchText
	}
	if !utf8.Valid(data) {
		encoding, _, _ := charset.DetermineEncoding(data, "text/html")
		data, _ = encoding.NewDecoder().Bytes(data) // decoders replace bad input, and do not fail
	}
	markdown, err := webpage.Markdown(ctx, string(data), "")
	if err != nil {
		return nil, err
	}
	o := new(outline)
	o.Title, o.Metadata = htmlHead(bytes.NewReader(data))
	hasTitle := o.Title != ""
	content := o.addMarkdown(markdown)
	for i, section := range content.Sections {
		content.Sections[i].Text = unescape(section.Text)
		for j, heading := range section.Headings {
			section.Headings[j] = unescape(heading)
		}
	}
	if !hasTitle {
		content.Title = unescape(content.Title)
	}
	return content, nil
}

var markdownEscape = regexp.MustCompile("\\\\([-_*+#.!()\\[\\]>~`\\\\])")

// unescape takes back what keeps a page's text from being read as Markdown.
func unescape(markdown string) string {
	return html.UnescapeString(markdownEscape.ReplaceAllString(markdown, "$1"))
}

// htmlHead returns a page's title, and its author, description, keywords and date.
func htmlHead(page io.Reader) (title string, metadata map[string]string) {
	metadata = map[string]string{}
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		attributes := map[string]string{}
		for _, a := range token.Attr {
			attributes[a.Key] = a.Val
		}
		switch name := strings.ToLower(attributes["name"]); {
		case token.Data == "body" || token.Data == "svg":
			return title, metadata
		case token.Data == "title" && tokens.Next() == html.TextToken:
			title = strings.Join(strings.Fields(string(tokens.Text())), " ")
		case token.Data == "meta" && (name == "author" || name == "description" || name == "keywords" || name == "date"):
			metadata[name] = attributes["content"]
		}
	}
	return title, metadata
}
