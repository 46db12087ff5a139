package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/synth/synth"
)

type fetchArgs struct {
	URL    string `json:"url" jsonschema:"address of the page"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on in a long page" min:"0"`
}

func webFetchTool(k Kit) synth.Tool {
	return synth.NewTool("web_fetch", "Read a web page as Markdown.", newWebClient(k.Web).fetch, synth.Read)
}

func (c webClient) fetch(ctx context.Context, a fetchArgs) (string, error) {
	d, err := c.do(ctx, requestArgs{
		URL: a.URL, Method: http.MethodGet, Headers: []string{"Accept: text/markdown, text/html;q=0.9, */*;q=0.5"},
	})
	if err != nil {
		return "", err
	}
	if d.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s answered %s", d.Request.URL.Redacted(), d.Status)
	}
	text, isText := d.text()
	if isText && strings.Contains(cmp.Or(d.Header.Get("Content-Type"), http.DetectContentType(d.data)), "html") {
		if text, err = readable(ctx, text, d.Request.URL.String()); err != nil {
			return "", err
		}
	}
	if d.cut {
		text += cutNote
	}
	if a.Offset > len(text) {
		return "", fmt.Errorf("offset %d is past the end: the page has %d bytes", a.Offset, len(text))
	}
	end := min(len(text), a.Offset+maxResult)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	page := strings.ToValidUTF8(text[a.Offset:end], "")
	if end < len(text) {
		page += fmt.Sprintf("\n[%d more bytes: fetch again with offset %d.]", len(text)-end, end)
	}
	return cmp.Or(page, "(the page has no text; it may need JavaScript)"), nil
}

var pageFurniture = []string{"nav", "footer", "button", "svg", "template", "dialog"}

// readable converts a page's main content to Markdown.
func readable(ctx context.Context, page, address string) (string, error) {
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", fmt.Errorf("the page is not valid HTML: %w", err)
	}
	content := doc
	var clutter []*html.Node
	for node := range doc.Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		hidden := slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
			return a.Key == "hidden" || a.Key == "src" && strings.HasPrefix(a.Val, "data:")
		})
		if hidden || slices.Contains(pageFurniture, node.Data) {
			clutter = append(clutter, node)
		} else if node.Data == "main" && content == doc {
			content = node
		}
	}
	for _, node := range clutter {
		node.Parent.RemoveChild(node)
	}
	convert := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))
	markdown, err := convert.ConvertNode(content, converter.WithContext(ctx), converter.WithDomain(address))
	return string(markdown), err
}
