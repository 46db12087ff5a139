// Package webpage turns a web page into text for a model.
package webpage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// A Refusal is a server's answer with an error status.
type Refusal struct {
	URL, Status string
	Code        int
}

func (r *Refusal) Error() string { return r.URL + " answered " + r.Status }

// Part returns as much of a text from an offset as a tool's result holds, and says where the rest begins.
func Part(text string, offset int) (string, error) {
	const most = 44_000
	if offset > len(text) {
		return "", fmt.Errorf("offset %d is past the end: the page has %d bytes", offset, len(text))
	}
	end := min(len(text), offset+most)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	page := strings.ToValidUTF8(text[offset:end], "")
	if end < len(text) {
		page += fmt.Sprintf("\n[%d more bytes: fetch again with offset %d.]", len(text)-end, end)
	}
	return page, nil
}

var pageFurniture = []string{"nav", "footer", "button", "svg", "template", "dialog"}

// otherBlocks are the elements that a browser sets apart, and that the converter would join to their neighbours.
var otherBlocks = strings.Fields("summary legend caption tr th td option optgroup center menu dir search listing xmp plaintext")

// Markdown converts a page's main content.
func Markdown(ctx context.Context, page, address string) (string, error) {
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
	for _, name := range otherBlocks {
		convert.Register.TagType(name, converter.TagTypeBlock, converter.PriorityStandard)
	}
	markdown, err := convert.ConvertNode(content, converter.WithContext(ctx), converter.WithDomain(address))
	return string(markdown), err
}
