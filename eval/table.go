package eval

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
)

// titleLines is how far down a header is looked for.
const titleLines = 50

// A header is a table's row of column names.
type header struct {
	names     []string
	separator rune
	line      int
	known     int
	// foreign is set if the columns are another tool's.
	foreign bool
}

func newReader(data []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// splitLine reads one line, taking a quote within a cell as text.
func splitLine(line []byte, separator rune) []string {
	r := newReader(line, separator)
	r.LazyQuotes = true
	cells, _ := r.Read() // a blank line has none
	return cells
}

// findHeader returns the first line that names an input and another column or, failing that, an input alone.
func findHeader(lines [][]byte) (best header) {
	for i, line := range lines[:min(len(lines), titleLines)] {
		for _, separator := range ",;\t|" {
			h := header{names: splitLine(line, separator), separator: separator, line: i + 1}
			for j, name := range h.names {
				h.names[j] = strings.TrimSpace(name)
				if column, _ := columnOf(name); column != "" || flatInput.MatchString(name) || flatOutput.MatchString(name) {
					h.known++
				}
			}
			hasInput := slices.ContainsFunc(h.names, namesInput)
			h.foreign = isForeignHeader(h.names)
			if h.foreign {
				hasInput = true
				h.known = max(h.known, min(len(h.names), 2))
			}
			if hasInput && h.known > best.known {
				best = h
			}
		}
		if best.known > 1 {
			break
		}
	}
	return best
}

// formula matches what a spreadsheet would compute, after any quotes that guard it.
var formula = regexp.MustCompile(`^'*\s*[=+\-@＝＋－＠]|^'*[\t\r]`)

func unguarded(text string) string {
	if formula.MatchString(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}

func tableRows(data []byte) (rows []yamlkeys.Item, _ error) {
	lines := bytes.SplitAfter(data, []byte("\n"))
	h := findHeader(lines)
	if h.known == 0 {
		return nil, fault.New(fault.Config, "eval", "Begin the table with a row such as: input,expected",
			"none of the first %d lines is a header with an input column", titleLines)
	}
	for i, name := range h.names {
		if name != "" && slices.Contains(h.names[:i], name) {
			return nil, fault.New(fault.Config, "eval", "Rename one of them.", "line %d: two columns are named %q", h.line, name)
		}
	}
	// Another tool's columns are checked in each row, once they have been converted.
	if _, err := assign(h.names); err != nil && !h.foreign {
		return nil, fault.New(fault.Config, "eval", synth.AsError(err).Suggestion, "line %d: %v", h.line, err)
	}
	for r := newReader(bytes.Join(lines[h.line:], nil), h.separator); ; {
		texts, err := r.Read()
		var line int
		switch syntax, _ := errors.AsType[*csv.ParseError](err); {
		case err == nil:
			line, _ = r.FieldPos(0)
		case syntax == nil:
			return rows, nil
		case syntax.StartLine == syntax.Line && errors.Is(err, csv.ErrBareQuote):
			line, texts = syntax.Line, splitLine(lines[h.line+syntax.Line-1], h.separator)
		default:
			return nil, fault.New(fault.Config, "eval", `Put quotes around the whole cell, and write a quote within it as "".`,
				"line %d: a quote is not closed where its cell ends", h.line+syntax.StartLine)
		}
		cells, err := h.cells(texts, h.line+line)
		if err != nil {
			return nil, err
		}
		rows = append(rows, yamlkeys.Item{Line: h.line + line, JSON: object(cells)})
	}
}

// cells pairs a row's texts with their columns. A blank row, or the header again, has none.
func (h header) cells(texts []string, line int) (cells []cell, _ error) {
	repeated := 0
	for i, text := range texts {
		text = strings.TrimSpace(text)
		isIndex := i == 0 && h.names[0] == "" && rowNumbers.MatchString(text) // as pandas writes it
		if text == "" || isIndex {
			continue
		}
		if i >= len(h.names) || h.names[i] == "" {
			return nil, fault.New(fault.Config, "eval", "Put quotes around a cell that holds "+strconv.QuoteRune(h.separator)+", or name the column.",
				"line %d: cell %d is under no column's name", line, i+1)
		}
		if text == h.names[i] {
			repeated++
		}
		cells = append(cells, h.cell(i, unguarded(text)))
	}
	if repeated > 1 && repeated == len(cells) {
		return nil, nil
	}
	// A row without assertions must still be read as promptfoo's.
	if cells != nil && slices.ContainsFunc(h.names, isPromptfooHeader) {
		cells = slices.Insert(cells, 0, cell{"__expected", strictjson.Must("")})
	}
	return cells, nil
}

// textColumns hold text even where it looks like JSON.
var textColumns = []string{"name", "exact", "pattern", "rubric"}

// cell returns the value in column i as a JSON dataset would hold it.
func (h header) cell(i int, text string) cell {
	name := unguarded(h.names[i])
	column, _ := columnOf(name)
	isRead := column != "" || statesExpectation(name) || h.foreign
	if isRead && !slices.Contains(textColumns, column) && !isPromptfooHeader(name) {
		if value := structure(text); value != nil {
			return cell{name, value}
		}
	}
	return cell{name, strictjson.Must(text)}
}

func writeTable(w io.Writer, separator rune, rows [][]cell) error {
	names := []string{}
	for _, row := range rows {
		for _, c := range row {
			if !slices.Contains(names, c.name) {
				names = append(names, c.name)
			}
		}
	}
	records := [][]string{slices.Clone(names)}
	for _, row := range rows {
		record := make([]string, len(names))
		for _, c := range row {
			record[slices.Index(names, c.name)] = c.text()
		}
		records = append(records, record)
	}
	for _, record := range records {
		for i, text := range record {
			if formula.MatchString(text) {
				record[i] = "'" + text
			}
		}
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil { // without it Excel does not read UTF-8
		return err
	}
	table := csv.NewWriter(w)
	table.Comma = separator
	return table.WriteAll(records)
}
