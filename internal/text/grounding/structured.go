package grounding

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// This file recognises structured data in a tool's result.

// structureOf returns the data in a text as a JSON value, and the text that comes before it. It
// reads JSON, JSON Lines, Markdown tables, CSV, TSV and lines of "name: value".
func structureOf(text string) (preface string, data any, ok bool) {
	text = strings.TrimSpace(text)
	if data, ok := parseJSON(text); ok {
		return "", data, true
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, read := range []func([]string) (any, bool){jsonLines, markdownTable, namedValues, separatedValues} {
		if len(lines) == 0 {
			break
		}
		if data, ok := read(lines); ok {
			return "", data, true
		}
	}
	// JSON may follow a status line or the like.
	for _, opening := range []string{"\n{", "\n["} {
		if at := strings.Index(text, opening); at > 0 {
			if data, ok := parseJSON(text[at:]); ok {
				return text[:at], data, true
			}
		}
	}
	return text, nil, false
}

func parseJSON(text string) (value any, ok bool) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && fitsDepth(value, maxDepth)
}

// maxDepth is the deepest JSON that is read as records. Deeper JSON is read as text.
const maxDepth = 200

func fitsDepth(value any, depth int) bool {
	items, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		items = slices.Collect(maps.Values(object))
	}
	return depth >= 0 && !slices.ContainsFunc(items, func(item any) bool { return !fitsDepth(item, depth-1) })
}

func jsonLines(lines []string) (any, bool) {
	var items []any
	for _, line := range lines {
		item, ok := parseJSON(line)
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func markdownTable(lines []string) (any, bool) {
	if len(lines) < 3 || !isRule(lines[1]) {
		return nil, false
	}
	rows := [][]string{cellsOf(lines[0])}
	for _, line := range lines[2:] {
		rows = append(rows, cellsOf(line))
	}
	return rowsAsRecords(rows)
}

func separatedValues(lines []string) (any, bool) {
	for _, separator := range "\t;," {
		if len(lines) < 2 || !strings.ContainsRune(lines[0], separator) {
			continue
		}
		reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
		reader.Comma = separator
		if rows, err := reader.ReadAll(); err == nil {
			return rowsAsRecords(rows)
		}
	}
	return nil, false
}

var fieldName = pattern(`^\pL[\pL\d_.%()/-]{0,30}(?: [\pL\d_%()/-]{1,20}){0,2}$`)

func rowsAsRecords(rows [][]string) (any, bool) {
	var records []any
	for _, row := range rows[1:] {
		if len(row) != len(rows[0]) {
			return nil, false
		}
		record := map[string]any{}
		for i, name := range rows[0] {
			if name = strings.TrimSpace(name); !fieldName().MatchString(name) {
				return nil, false
			}
			record[name] = strings.TrimSpace(row[i])
		}
		records = append(records, record)
	}
	return records, true
}

var pairSeparator = pattern(`[,;]? +\pL[\pL\d_]*(?:=|: )`)

func namedValues(lines []string) (any, bool) {
	record := map[string]any{}
	records := []any{record}
	for _, line := range lines {
		for line = strings.TrimLeft(line, " \t-"); line != ""; {
			at := strings.IndexAny(line, ":=")
			if at < 0 || !fieldName().MatchString(strings.TrimSpace(line[:at])) {
				return nil, false
			}
			name, text := strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+1:])
			line = ""
			if next := pairSeparator().FindStringIndex(text); next != nil {
				text, line = text[:next[0]], strings.TrimLeft(text[next[0]:], ",; ")
			}
			if strings.Count(text, " ") > 5 {
				return nil, false
			}
			if record[name] != nil { // a name that comes again starts the next record
				record = map[string]any{}
				records = append(records, record)
			}
			record[name] = text
		}
	}
	if len(records) == 1 {
		return record, true
	}
	return records, true
}
