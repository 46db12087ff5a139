package pdf

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/synth/synth/knowledge"
)

// This file turns the lines of pages into headings and paragraphs.

// A line is a line of text with its place, in points.
type line struct {
	text string
	page int
	// size is that of its type. Top and bottom are its first and last baseline, which differ if a word is hyphenated.
	size, top, bottom float64
	// isFull is set if it is nearly as wide as the widest on its page, and so may have been wrapped.
	isFull bool
}

func (d document) linesOf(number int) ([]line, error) {
	page, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: d.page(number)})
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page.TextPage}) }() // it holds only memory
	count, err := d.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page.TextPage})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	whole, err := d.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page.TextPage, Count: count.Count})
	if err != nil {
		return nil, err
	}
	var lines []line
	var widths []float64
	offset := 0 // in UTF-16 units
	for text := range strings.Lines(whole.Text) {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			start := offset + units(text[:strings.Index(text, trimmed)])
			trimmed = d.raiseDigits(page.TextPage, trimmed, start)
			end := start + units(strings.TrimRight(trimmed, superscripts)) - 1
			first, last := d.glyphAt(page.TextPage, start), d.glyphAt(page.TextPage, max(start, end))
			lines = append(lines, line{text: trimmed, page: number, size: min(first.size, last.size), top: first.y, bottom: last.y})
			widths = append(widths, math.Abs(last.x-first.x))
			if strings.ContainsAny(trimmed, lineEndHyphens) {
				lines[len(lines)-1].isFull = true
			}
		}
		offset += units(text)
	}
	if len(lines) > 0 {
		widest := slices.Max(widths)
		for i := range lines {
			lines[i].isFull = lines[i].isFull || widths[i] > 0.8*widest
		}
	}
	return lines, nil
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"

// raiseDigits writes small raised digits as superscripts, so that the mark of a footnote does not become
// a part of the number or word before it. Start is the line's offset in the page's text.
func (d document) raiseDigits(page references.FPDF_TEXTPAGE, text string, start int) string {
	const longestMark = 3
	runes, offset := []rune(text), start
	isDigit := func(i int) bool { return i < len(runes) && runes[i] >= '0' && runes[i] <= '9' }
	for i, r := range runes {
		if isDigit(i) && !isDigit(i+1) && i > 0 {
			last := d.glyphAt(page, offset)
			for n := 1; n <= min(i, longestMark) && isDigit(i-n+1) && runes[i-n] != ' '; n++ {
				if before := d.glyphAt(page, offset-n); last.size < 0.85*before.size && last.y > before.y {
					for j := i - n + 1; j <= i; j++ {
						runes[j] = []rune(superscripts)[runes[j]-'0']
					}
					break
				}
			}
		}
		offset += utf16.RuneLen(r)
	}
	return string(runes)
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

// A glyph is the place and size of a character.
type glyph struct{ x, y, size float64 }

// glyphAt returns the zero glyph if PDFium cannot place the character, which then counts as body text.
func (d document) glyphAt(page references.FPDF_TEXTPAGE, offset int) (g glyph) {
	char, err := d.engine.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: page, NTextIndex: offset})
	if err != nil {
		return g
	}
	if origin, err := d.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: page, Index: char.CharIndex}); err == nil {
		g.x, g.y = origin.X, origin.Y
	}
	if size, err := d.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: page, Index: char.CharIndex}); err == nil {
		g.size = size.FontSize
	}
	if scale, err := d.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: page, Index: char.CharIndex}); err == nil {
		g.size *= math.Hypot(float64(scale.Matrix.C), float64(scale.Matrix.D))
	}
	g.size = math.Round(g.size*2) / 2
	return g
}

// bodySize returns the size of type that most of the text has.
func bodySize(lines []line) (body float64) {
	lengths := map[float64]int{}
	for _, l := range lines {
		if lengths[l.size] += len(l.text); lengths[l.size] > lengths[body] {
			body = l.size
		}
	}
	return body
}

const (
	// A heading is at least this much larger than the body, and no longer than maxHeading bytes.
	headingScale = 1.12
	maxHeading   = 200
	// Lines that are further apart than this many times their size are in different paragraphs.
	paragraphGap = 1.65
)

// sectionsOf is told whether the program that made the file is one that keeps words whole unless it is asked not to.
func sectionsOf(lines []line, keepsWords bool) []knowledge.Section {
	var sections []knowledge.Section
	var headings []line
	var text strings.Builder
	body, mend := bodySize(lines), hyphenMender(lines, keepsWords)
	end := func(page int) {
		if text.Len() > 0 {
			section := knowledge.Section{Page: page, Text: mend(text.String())}
			for _, h := range headings {
				section.Headings = append(section.Headings, mend(h.text))
			}
			sections = append(sections, section)
			text.Reset()
		}
	}
	previous, afterHeading := line{}, false
	for _, l := range lines {
		isHeading := l.size >= body*headingScale && body > 0 && len(l.text) <= maxHeading && strings.ContainsFunc(l.text, unicode.IsLetter)
		switch {
		case isHeading && afterHeading && l.size == previous.size && separator(previous, l) == " " && len(headings[len(headings)-1].text) < maxHeading:
			headings[len(headings)-1].text += " " + l.text
		case isHeading:
			if afterHeading && l.size >= previous.size { // a heading with nothing below it is kept as text
				text.WriteString(headings[len(headings)-1].text)
			}
			end(previous.page)
			headings = append(slices.DeleteFunc(headings, func(h line) bool { return h.size <= l.size }), l)
		default:
			if l.page != previous.page {
				end(previous.page)
			} else if text.Len() > 0 {
				text.WriteString(separator(previous, l))
			}
			text.WriteString(l.text)
		}
		previous, afterHeading = l, isHeading
	}
	if afterHeading {
		text.WriteString(headings[len(headings)-1].text)
	}
	end(previous.page)
	return sections
}

var listItem = regexp.MustCompile(`^(?:[•◦▪‣–*\x{f0a7}\x{f0b7}-]|\d{1,2}[.)] )`)

// separator returns what goes between two lines: a space within a paragraph, and otherwise one or two line ends.
func separator(above, below line) string {
	startsLower := unicode.IsLower([]rune(below.text)[0])
	switch {
	case listItem.MatchString(below.text):
		return "\n"
	case above.isFull && startsLower:
		return " "
	case above.bottom-below.top > paragraphGap*max(above.size, below.size):
		return "\n\n"
	case above.isFull || startsLower:
		return " "
	}
	return "\n"
}

// lineEndHyphens are what PDFium puts for a hyphen at the end of a line, as it joins that line to the next.
const lineEndHyphens = "\x02\ufffe"

var brokenWord = regexp.MustCompile(`(\pL*)[\x02\x{fffe}]\s*(\pL*)`)

// hyphenMender returns a function that joins the halves of broken words. Unless the document has the
// whole word, the hyphen stays if words are kept whole, a capital follows, or a half is a word of its own.
func hyphenMender(lines []line, keepsWords bool) func(string) string {
	words := map[string]bool{}
	for _, l := range lines {
		for word := range strings.FieldsFuncSeq(strings.ToLower(l.text), func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(lineEndHyphens, r) }) {
			words[word] = true
		}
	}
	bullets := strings.NewReplacer("\uf0b7", "•", "\uf0a7", "•", "\u00ad", "")
	return func(text string) string {
		if text = bullets.Replace(text); !strings.ContainsAny(text, lineEndHyphens) {
			return text
		}
		return brokenWord.ReplaceAllStringFunc(text, func(broken string) string {
			halves := brokenWord.FindStringSubmatch(broken)
			first, second := strings.ToLower(halves[1]), strings.ToLower(halves[2])
			isCompound := keepsWords || first == "" || second == "" || second != halves[2] || len(first) > 3 && words[first] || len(second) > 3 && words[second]
			isWhole := first != "" && second != "" && words[first+second]
			if isCompound && !isWhole {
				return halves[1] + "-" + halves[2]
			}
			return halves[1] + halves[2]
		})
	}
}
