package knowledge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/clip"
)

// This file says what a reader gives, and cuts that into passages.

// A Reader reads one type of file. Its error is shown beside the file's name, so it should give the cause and the cure.
type Reader func(ctx context.Context, data []byte) (*Content, error)

// Content is the text and metadata that a [Reader] has extracted from a file.
type Content struct {
	Title    string
	Metadata map[string]string
	// Pages is 0 for a type of file that has none.
	Pages    int
	Sections []Section
	// Problem says what part of the file could not be read, if any.
	Problem string
}

// A Section is the text under one heading, on one page. Blank lines part its paragraphs.
type Section struct {
	// Headings holds the section's own heading, after those above it.
	Headings []string
	Page     int
	Text     string
}

var errNoReader = errors.New("there is no reader for this type of file")

func unread(suggestion string) Reader {
	return func(context.Context, []byte) (*Content, error) {
		return nil, fmt.Errorf("%w; %s", errNoReader, suggestion)
	}
}

// readerOf returns the reader of a file, or nil if the file is no document.
func (b *Base) readerOf(name string) Reader {
	extension := strings.ToLower(path.Ext(name))
	if reader, ok := b.Readers[extension]; ok {
		return reader
	}
	switch extension {
	case ".md", ".markdown", ".mdx":
		return readMarkdown
	case ".txt", ".text":
		return readText
	case ".html", ".htm":
		return readHTML
	case ".docx":
		return readDOCX
	case ".pdf":
		return unread("add pdf.Read of package knowledge/pdf to the Readers")
	case ".doc", ".odt", ".rtf", ".pages", ".epub", ".ppt", ".pptx", ".odp", ".xls", ".xlsx", ".ods":
		return unread("save it as PDF or DOCX")
	}
	return nil
}

// maxTextBytes bounds the text of one file.
const maxTextBytes = 20 << 20

var errTooMuchText = fmt.Errorf("it has more than %d MB of text; split it", maxTextBytes>>20)

func readContent(ctx context.Context, read Reader, data []byte) (content *Content, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("its reader failed: %v", value)
		}
	}()
	if content, err = read(ctx, data); err != nil {
		return nil, err
	}
	size := 0
	for _, section := range content.Sections {
		size += len(section.Text)
	}
	if size > maxTextBytes {
		return nil, errTooMuchText
	}
	return content, nil
}

// An outline collects the sections of a document as its headings and paragraphs come.
type outline struct {
	Content
	// open holds the headings above the text that comes next, and levels their levels.
	open   []string
	levels []int
	text   strings.Builder
}

func (o *outline) heading(level int, text string) {
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return
	}
	// A heading with nothing below it is kept as text, or it could not be found.
	o.endSection(len(o.levels) > 0 && level <= o.levels[len(o.levels)-1])
	if o.Title == "" && level <= 1 && len(o.Sections)+len(o.open) == 0 {
		o.Title = text
	}
	for len(o.levels) > 0 && o.levels[len(o.levels)-1] >= level {
		o.open, o.levels = o.open[:len(o.open)-1], o.levels[:len(o.levels)-1]
	}
	o.open, o.levels = append(o.open, text), append(o.levels, level)
}

func (o *outline) endSection(keepHeading bool) {
	text := strings.TrimSpace(o.text.String())
	if text == "" && keepHeading && len(o.open) > 0 {
		text = o.open[len(o.open)-1]
	}
	if o.text.Reset(); text != "" {
		o.Sections = append(o.Sections, Section{Headings: slices.Clone(o.open), Text: text})
	}
}

func (o *outline) content() *Content {
	o.endSection(true)
	return &o.Content
}

const (
	// passageBytes, with the headings, fits the smallest embedding models in common use.
	passageBytes = 1200
	maxTitle     = 200
	maxMetadata  = 1000
)

func (c *Content) passages(file string) []Passage {
	metadata, size := map[string]string{}, 0
	for _, key := range slices.Sorted(maps.Keys(c.Metadata)) {
		value := clip.Line(c.Metadata[key], maxTitle)
		if value != "" && size+len(key)+len(value) <= maxMetadata {
			metadata[key], size = value, size+len(key)+len(value)
		}
	}
	var passages []Passage
	for _, section := range c.Sections {
		headings := section.Headings
		if len(headings) > 0 && headings[0] == c.Title {
			headings = headings[1:]
		}
		for _, text := range split(strings.ToValidUTF8(section.Text, "\uFFFD")) {
			passages = append(passages, Passage{
				File: file, Page: section.Page, Title: clip.Line(c.Title, maxTitle), Heading: clip.Line(strings.Join(headings, " > "), 2*maxTitle),
				Text: text, Metadata: metadata,
			})
		}
	}
	return passages
}

// searchable returns the text by which a passage is found.
func (p Passage) searchable() string {
	title := p.Title
	if title == "" {
		title = strings.TrimSuffix(path.Base(p.File), path.Ext(p.File))
	}
	return strings.Join(slices.DeleteFunc([]string{title, p.Heading, p.Text}, func(s string) bool { return s == "" }), "\n")
}

// split cuts a text at the strongest break that leaves each piece a third full. A piece
// that goes on with a table starts with the table's headings.
func split(text string) (pieces []string) {
	tableHead := ""
	for rest := strings.TrimSpace(text); rest != ""; {
		piece := clip.Head(rest, passageBytes-len(tableHead))
		for _, gap := range []string{"\n\n", ".\n", "|\n", ". ", "。", "\n", " "} {
			if at := strings.LastIndex(piece, gap); len(piece) < len(rest) && at > passageBytes/3 {
				piece = piece[:at+len(gap)]
				break
			}
		}
		rest = strings.TrimSpace(rest[len(piece):])
		piece = tableHead + strings.TrimSpace(piece)
		pieces, tableHead = append(pieces, piece), ""
		if strings.HasPrefix(rest, "|") && strings.HasSuffix(piece, "|") {
			tableHead = lastTableHead(piece)
		}
	}
	return pieces
}

// lastTableHead returns the row of headings of the last Markdown table in a text, with the rule below it.
func lastTableHead(text string) string {
	lines := strings.Split(text, "\n")
	for i := len(lines) - 1; i > 0 && strings.HasPrefix(lines[i], "|"); i-- {
		if head := lines[i-1] + "\n" + lines[i] + "\n"; strings.Trim(lines[i], "|-: ") == "" && strings.Contains(lines[i], "-") && len(head) < passageBytes/3 {
			return head
		}
	}
	return ""
}
