package knowledge

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// This file reads Word documents.

// maxPartBytes bounds one unpacked part of a document.
const maxPartBytes = 100 << 20

// An element is a node of a part's XML. Namespaces are dropped.
type element struct {
	name, text string
	attributes []xml.Attr
	children   []*element
}

// child follows a path of names. It returns nil if there is no such element, and accepts nil.
func (e *element) child(path ...string) *element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, c := range e.children {
		if c.name == path[0] {
			return c.child(path[1:]...)
		}
	}
	return nil
}

// attribute accepts nil.
func (e *element) attribute(name string) string {
	if e != nil {
		for _, a := range e.attributes {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// readPart returns the root element of a part, or an empty one if the document lacks the part.
func readPart(archive *zip.Reader, name string) (*element, error) {
	const maxDepth = 200
	part, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return new(element), nil
	} else if err != nil {
		return nil, err
	}
	defer part.Close()
	if info, err := part.Stat(); err == nil && info.Size() > maxPartBytes {
		return nil, errTooLarge
	}
	open := []*element{{}}
	for decoder := xml.NewDecoder(part); ; {
		token, err := decoder.Token()
		if err == io.EOF && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if err != nil {
			return nil, err
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, attributes: token.Attr}
			parent.children = append(parent.children, e)
			if open = append(open, e); len(open) > maxDepth {
				return nil, errors.New("it is nested too deeply")
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text += string(token)
			}
		}
	}
}

// A wordDocument is a document that is being read.
type wordDocument struct {
	outline
	styles map[string]*element
	// notes holds footnotes and endnotes, by the name of the element that refers to one and its id.
	notes map[[2]string]*element
	// formats holds the format of each level of each list, and counts how many items those have had.
	formats map[[2]string]*element
	counts  map[string][]int
}

func readDOCX(_ context.Context, data []byte) (*Content, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is damaged, has a password, or is not a DOCX file; save it again")
	}
	parts := map[string]*element{}
	for _, name := range []string{"word/document", "word/styles", "word/numbering", "word/footnotes", "word/endnotes", "docProps/core"} {
		if parts[name], err = readPart(archive, name+".xml"); err != nil {
			return nil, fmt.Errorf("its part %s cannot be read: %w", name, err)
		}
	}
	body := parts["word/document"].child("body")
	if body == nil {
		return nil, errors.New("it is not a Word document; save it again as DOCX")
	}
	d := &wordDocument{styles: map[string]*element{}, notes: map[[2]string]*element{}, counts: map[string][]int{}}
	for _, style := range parts["word/styles"].children {
		d.styles[style.attribute("styleId")] = style
	}
	for _, note := range append(parts["word/footnotes"].children, parts["word/endnotes"].children...) {
		d.notes[[2]string{note.name + "Reference", note.attribute("id")}] = note
	}
	d.formats = listFormats(parts["word/numbering"])
	d.readProperties(parts["docProps/core"])
	d.addBlocks(body)
	content := d.content()
	if media, _ := fs.Glob(archive, "word/media/*"); len(content.Sections) == 0 && len(media) > 0 {
		return nil, errors.New("it has pictures and no text, so it may be scanned; run it through OCR")
	}
	return content, nil
}

func (d *wordDocument) readProperties(core *element) {
	keys := map[string]string{"creator": "author", "subject": "subject", "keywords": "keywords", "description": "description"}
	d.Metadata = map[string]string{}
	for _, property := range core.children {
		if text := strings.TrimSpace(property.text); property.name == "title" {
			d.Title = text
		} else if key := keys[property.name]; key != "" {
			d.Metadata[key] = text
		}
	}
}

func listFormats(numbering *element) map[[2]string]*element {
	abstract, formats := map[string]*element{}, map[[2]string]*element{}
	for _, e := range numbering.children {
		if e.name == "abstractNum" {
			abstract[e.attribute("abstractNumId")] = e
		} else if list := abstract[e.child("abstractNumId").attribute("val")]; list != nil {
			for _, level := range list.children {
				formats[[2]string{e.attribute("numId"), level.attribute("ilvl")}] = level
			}
		}
	}
	return formats
}

func (d *wordDocument) addBlocks(parent *element) {
	for _, e := range parent.children {
		switch e.name {
		case "p":
			d.addParagraph(e)
		case "tbl":
			d.addTable(e)
		case "del", "moveFrom":
		default: // such as a content control
			d.addBlocks(e)
		}
	}
}

func (d *wordDocument) addParagraph(p *element) {
	text := strings.TrimSpace(d.textOf(p))
	if level, ok := d.headingLevel(p); ok {
		d.heading(level, text)
	} else if marker := d.listMarker(p); marker != "" && text != "" {
		d.text.WriteString(marker + text + "\n")
	} else if text != "" {
		d.startBlock()
		d.text.WriteString(text + "\n\n")
	}
}

// startBlock ends a list with a blank line.
func (d *wordDocument) startBlock() {
	if d.text.Len() > 0 && !strings.HasSuffix(d.text.String(), "\n\n") {
		d.text.WriteString("\n")
	}
}

// headingLevel looks at the paragraph, and then at its style and those that it is based on. A title has level 0.
func (d *wordDocument) headingLevel(p *element) (level int, ok bool) {
	const maxStyles, bodyLevel = 10, 9
	next := p.child("pPr", "pStyle").attribute("val")
	for e, n := p, 0; e != nil && n < maxStyles; n++ {
		name := strings.ToLower(e.child("name").attribute("val"))
		if level, err := strconv.Atoi(e.child("pPr", "outlineLvl").attribute("val")); err == nil {
			return level + 1, level < bodyLevel
		}
		if number, found := strings.CutPrefix(name, "heading "); found || name == "title" {
			level, _ = strconv.Atoi(number)
			return level, true
		}
		if next == "" {
			break
		}
		e = d.styles[next]
		next = e.child("basedOn").attribute("val")
	}
	return 0, false
}

// listMarker returns the bullet or number of an item of a list, or "".
func (d *wordDocument) listMarker(p *element) string {
	const levels = 9
	item := p.child("pPr", "numPr")
	if item == nil {
		item = d.styles[p.child("pPr", "pStyle").attribute("val")].child("pPr", "numPr")
	}
	list := item.child("numId").attribute("val")
	level, _ := strconv.Atoi(item.child("ilvl").attribute("val"))
	format := d.formats[[2]string{list, strconv.Itoa(level)}]
	kind := format.child("numFmt").attribute("val")
	if kind == "" || kind == "none" || level < 0 || level >= levels {
		return ""
	}
	if d.counts[list] == nil {
		d.counts[list] = make([]int, levels)
	}
	d.counts[list][level]++
	clear(d.counts[list][level+1:])
	if kind != "decimal" {
		return strings.Repeat("  ", level) + "- "
	}
	start, _ := strconv.Atoi(format.child("start").attribute("val"))
	return strings.Repeat("  ", level) + strconv.Itoa(max(start, 1)-1+d.counts[list][level]) + ". "
}

// addTable writes a table as Markdown, with its first row as the headings.
func (d *wordDocument) addTable(table *element) {
	const maxSpan = 63
	d.startBlock()
	for i, row := range table.within("tr") {
		var cells []string
		for _, cell := range row.within("tc") {
			span, _ := strconv.Atoi(cell.child("tcPr", "gridSpan").attribute("val"))
			cells = append(cells, strings.ReplaceAll(strings.Join(strings.Fields(d.textOf(cell)), " "), "|", `\|`))
			cells = append(cells, make([]string, min(max(span, 1), maxSpan)-1)...)
		}
		if d.text.WriteString("| " + strings.Join(cells, " | ") + " |\n"); i == 0 {
			d.text.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	d.text.WriteString("\n")
}

// within returns the nearest elements of a name below e.
func (e *element) within(name string) (found []*element) {
	for _, c := range e.children {
		if c.name == name {
			found = append(found, c)
		} else {
			found = append(found, c.within(name)...)
		}
	}
	return found
}

// textOf returns the text that a reader sees, with each note in brackets at its place.
func (d *wordDocument) textOf(e *element) string {
	var text strings.Builder
	d.writeText(&text, e)
	return text.String()
}

func (d *wordDocument) writeText(text *strings.Builder, e *element) {
	switch e.name {
	case "t":
		text.WriteString(e.text)
	case "tab":
		text.WriteString("\t")
	case "br", "cr":
		text.WriteString("\n")
	case "noBreakHyphen":
		text.WriteString("-")
	case "footnoteReference", "endnoteReference":
		id := [2]string{e.name, e.attribute("id")}
		if note := d.notes[id]; note != nil {
			delete(d.notes, id) // so that a note cannot hold itself
			text.WriteString(" (" + strings.TrimSpace(d.textOf(note)) + ")")
		}
	case "pPr", "del", "moveFrom", "Fallback": // settings, deleted text, and a second copy of a text box
	default:
		if hidden := e.child("rPr", "vanish"); hidden != nil && hidden.attribute("val") != "false" && hidden.attribute("val") != "0" {
			return
		}
		for _, c := range e.children {
			d.writeText(text, c)
		}
		if e.name == "p" {
			text.WriteString("\n")
		}
	}
}
