package eval

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
)

var (
	pythonToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b`)
	pythonWords = map[string]string{"True": "true", "False": "false", "None": "null"}
	// requoter turns the content of a Python string into that of a Go string.
	requoter   = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, `\x`, `\u00`)
	rowNumbers = regexp.MustCompile(`^\d+$`)
)

// structure returns the object or list that text holds, or nil. It reads JSON, and
// Python's notation, in which pandas writes a list or a dict into a cell.
func structure(text string) json.RawMessage {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	if !json.Valid([]byte(text)) {
		text = pythonToken.ReplaceAllStringFunc(text, func(token string) string {
			if word, ok := pythonWords[token]; ok {
				return word
			}
			content, err := strconv.Unquote(`"` + requoter.Replace(token[1:len(token)-1]) + `"`)
			if err != nil {
				return token
			}
			return string(strictjson.Must(content))
		})
	}
	compact, _ := strictjson.Marshal(json.RawMessage(text)) // nil if it is still not JSON
	return compact
}

// frameRows returns the rows of a pandas DataFrame that was saved as JSON with the
// orient "columns", "index" or "split", or nil if data is none of these.
func frameRows(data []byte) []yamlkeys.Item {
	var split struct {
		Columns []string
		Data    [][]json.RawMessage
	}
	var rows []yamlkeys.Item
	if json.Unmarshal(data, &split) == nil && split.Columns != nil {
		for _, values := range split.Data {
			row := record{}
			for i, value := range values[:min(len(values), len(split.Columns))] {
				row[split.Columns[i]] = value
			}
			rows = append(rows, yamlkeys.Item{Line: 1, JSON: strictjson.Must(row)})
		}
		return rows
	}
	var byRow map[string]record
	if json.Unmarshal(data, &byRow) != nil {
		return nil
	}
	if !numbered(byRow) {
		byRow = transpose(byRow)
	}
	if !numbered(byRow) {
		return nil
	}
	inOrder := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, number := range slices.SortedFunc(maps.Keys(byRow), inOrder) {
		rows = append(rows, yamlkeys.Item{Line: 1, JSON: strictjson.Must(byRow[number])})
	}
	return rows
}

func numbered(table map[string]record) bool {
	for key := range table {
		if !rowNumbers.MatchString(key) {
			return false
		}
	}
	return true
}

func transpose(byColumn map[string]record) map[string]record {
	byRow := map[string]record{}
	for column, values := range byColumn {
		for row, value := range values {
			if byRow[row] == nil {
				byRow[row] = record{}
			}
			byRow[row][column] = value
		}
	}
	return byRow
}
