package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/utf8text"
)

const maxDatasetBytes = 128 << 20

// A Dataset is the cases of a file, and what the file says that they are for. Only JSON and
// YAML can say so, with the keys agent and judge beside cases.
type Dataset struct {
	// Agent names an entrypoint, and Judge a model.
	Agent, Judge string
	Cases        []Case
}

// Load reads a dataset's cases: JSON, JSON Lines, YAML, or a table saved as .csv or .tsv.
// docs/evals.md lists the columns.
func Load(path string) ([]Case, error) {
	dataset, err := LoadDataset(path)
	return dataset.Cases, err
}

// LoadDataset is [Load] with the dataset's agent and judge.
func LoadDataset(path string) (Dataset, error) {
	file, err := os.Open(path)
	if err != nil {
		return Dataset{}, fault.New(fault.Config, "eval", "Check the path.", "%v", err)
	}
	defer file.Close()
	dataset, err := ReadDataset(file, filepath.Ext(path))
	if err != nil {
		return Dataset{}, fault.New(fault.Config, "eval", synth.AsError(err).Suggestion, "%s: %v", path, err)
	}
	return dataset, nil
}

// Read is [Load] for a dataset in the format that an extension names, such as "csv".
func Read(r io.Reader, format string) ([]Case, error) {
	dataset, err := ReadDataset(r, format)
	return dataset.Cases, err
}

// ReadDataset is [Read] with the dataset's agent and judge.
func ReadDataset(r io.Reader, format string) (Dataset, error) {
	data, err := readText(r)
	if err != nil {
		return Dataset{}, err
	}
	cases, err := casesIn(data, format)
	if err != nil {
		return Dataset{}, err
	}
	dataset := Dataset{Cases: cases}
	nested := slices.Contains([]string{"json", "yaml", "yml"}, formatOf(format))
	if nested && (bytes.Contains(data, []byte("agent")) || bytes.Contains(data, []byte("judge"))) {
		var header struct {
			Agent, Judge string
			Cases        json.RawMessage
		}
		// Another tool's file may have these keys with other meanings.
		whole, _ := yamlkeys.Items(data)
		if len(whole) == 1 && json.Unmarshal(whole[0].JSON, &header) == nil && header.Cases != nil {
			dataset.Agent, dataset.Judge = header.Agent, header.Judge
		}
	}
	return dataset, nil
}

func readText(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(utf8text.Reader(r), maxDatasetBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxDatasetBytes {
		return nil, fault.New(fault.Config, "eval", "Split it.", "the dataset is larger than %d MiB", maxDatasetBytes>>20)
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fault.New(fault.Config, "eval", "Save the file as UTF-8 text. In a spreadsheet that is CSV UTF-8.",
				"line %d is not UTF-8 text", i+1)
		}
	}
	return data, nil
}

func casesIn(data []byte, format string) (_ []Case, err error) {
	var rows []yamlkeys.Item
	switch formatOf(format) {
	case "csv", "tsv", "txt":
		rows, err = tableRows(data)
	case "json":
		rows = frameRows(data)
		if rows == nil {
			rows, err = jsonRows(data)
		}
	case "jsonl", "ndjson":
		rows, err = jsonRows(data)
	case "yaml", "yml":
		rows, err = listRows(data)
	default:
		err = unknownFormat(format)
	}
	var cases []Case
	for _, row := range rows {
		if text := string(row.JSON); text == "null" || text == "{}" {
			continue
		}
		c, err := caseFrom(row.JSON)
		if err != nil {
			return nil, fault.New(fault.Config, "eval", synth.AsError(err).Suggestion, "line %d: %v", row.Line, err)
		}
		c.Line = row.Line
		cases = append(cases, c)
	}
	if err == nil && cases == nil {
		err = fault.New(fault.Config, "eval", "Add a case with an input and what is expected.", "the dataset has no cases")
	}
	return cases, err
}

func formatOf(extension string) string { return strings.ToLower(strings.TrimPrefix(extension, ".")) }

func unknownFormat(format string) error {
	return fault.New(fault.Config, "eval", "Use .json, .jsonl, .yaml, .csv or .tsv. A spreadsheet can save CSV.",
		"%q is not a format of dataset", format)
}

func listRows(data []byte) ([]yamlkeys.Item, error) {
	if err := refuseSharedTests(data); err != nil {
		return nil, err
	}
	rows, err := yamlkeys.Items(data, "cases", "tests", "examples", "goldens", "rows", "data", "items", "dataset")
	if syntax, ok := errors.AsType[*yamlkeys.Error](err); ok {
		err = fault.New(fault.Config, "eval", syntax.Suggestion, "%v", syntax)
	}
	return rows, err
}

// jsonRows reads one JSON value or many, whatever the extension promised.
func jsonRows(data []byte) (rows []yamlkeys.Item, _ error) {
	if json.Valid(data) {
		return listRows(data)
	}
	values, line, counted := json.NewDecoder(bytes.NewReader(data)), 1, 0
	lineAt := func(offset int) int {
		line, counted = line+bytes.Count(data[counted:offset], []byte("\n")), offset
		return line
	}
	for {
		start := len(data) - len(bytes.TrimLeft(data[values.InputOffset():], " \t\r\n"))
		if start == len(data) {
			return rows, nil
		}
		var value json.RawMessage
		if err := values.Decode(&value); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data[start:], &value)); ok && rows == nil {
				start += max(0, int(syntax.Offset)-1)
			}
			return nil, fault.New(fault.Config, "eval", "Look for a missing quote or bracket, or a comma too many.",
				"line %d is not valid JSON: %v", lineAt(start), err)
		}
		rows = append(rows, yamlkeys.Item{Line: lineAt(start), JSON: value})
	}
}

// Save writes a dataset in the format that the file's extension names.
func Save(path string, cases []Case) error {
	var out bytes.Buffer
	if err := Write(&out, filepath.Ext(path), cases); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

// Write writes a dataset as "json", "jsonl", "yaml", "csv" or "tsv". No cell of a
// table can become a formula in a spreadsheet.
func Write(w io.Writer, format string, cases []Case) error {
	rows := make([][]cell, len(cases))
	lines := make([]string, len(cases))
	for i, c := range cases {
		var err error
		if rows[i], err = cellsOf(c); err != nil {
			return fmt.Errorf("case %d: %w", i+1, err)
		}
		lines[i] = string(object(rows[i]))
	}
	var text string
	switch formatOf(format) {
	case "csv":
		return writeTable(w, ',', rows)
	case "tsv":
		return writeTable(w, '\t', rows)
	case "json":
		text = "[\n  " + strings.Join(lines, ",\n  ") + "\n]\n"
	case "jsonl", "ndjson":
		text = strings.Join(lines, "\n") + "\n"
	case "yaml", "yml":
		var err error
		if text, err = yamlkeys.FromJSON([]byte("[" + strings.Join(lines, ",") + "]")); err != nil {
			return err
		}
	default:
		return unknownFormat(format)
	}
	_, err := io.WriteString(w, text)
	return err
}

// A cell is a column's name with its value as JSON.
type cell struct {
	name  string
	value json.RawMessage
}

// text returns a string's content, or any other value's JSON.
func (c cell) text() string {
	var text string
	if json.Unmarshal(c.value, &text) != nil {
		return string(c.value)
	}
	return text
}

// structured reports whether the value is an object or a list.
func (c cell) structured() bool { return len(c.value) > 0 && (c.value[0] == '{' || c.value[0] == '[') }

// empty reports whether the value is absent, null, or an empty string, list or object.
func (c cell) empty() bool {
	text := c.text()
	return text == "" || text == "[]" || text == "{}"
}

// items returns the texts in a list, or nil if the value is not one.
func (c cell) items() []string {
	var values []json.RawMessage
	if json.Unmarshal(c.value, &values) != nil {
		return nil
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = cell{value: value}.text()
	}
	return items
}

func object(cells []cell) json.RawMessage {
	members := make([]string, len(cells))
	for i, c := range cells {
		members[i] = string(strictjson.Must(c.name)) + ":" + string(c.value)
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}
