// Package yamlkeys decodes YAML or JSON that people wrote into structs, and says
// on which line anything is wrong.
//
// A field's key is its `key` tag. Letter case, dashes and underscores do not matter
// in a key, and one item may stand for a list of one. A struct may be written as
// the value of its field tagged `key:"name,short"` alone. The keys of an embedded
// struct are its parent's. A json.RawMessage takes any value.
package yamlkeys

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/internal/text/spell"
)

// Aliases may repeat parts of a file, so these bound it once they are expanded.
const (
	maxValues = 500_000
	maxDepth  = 200
)

// An Error is a fault at a line.
type Error struct {
	Line                int
	Message, Suggestion string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// At, embedded in a struct, learns where the struct and its keys were written.
type At struct {
	Line  int
	lines map[string]int
}

// LineOf returns the line of a key, or of the struct if the key was left out.
func (a At) LineOf(key string) int { return max(a.Line, a.lines[key]) }

// Keys returns the keys that were written, sorted.
func (a At) Keys() []string { return slices.Sorted(maps.Keys(a.lines)) }

// Has reports whether a key was written, even with no value.
func (a At) Has(key string) bool { return a.lines[key] > 0 }

// Decode reads one document into the struct that target points to.
func Decode(data []byte, target any) error {
	root, err := parse(data)
	if err != nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return &Error{root.Line, "the file must be keys with values", "Write each as key: value."}
	}
	return new(decoder).decode(root, reflect.ValueOf(target).Elem(), "the file")
}

var (
	surrogatePair = regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD]...`)
	slashComment  = regexp.MustCompile(`(?s)^\s*(?:\{(?:.*?\n)?\s*)?//`)
	syntaxLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// syntaxCure names what pasting leaves behind, of which the parser's message says nothing.
func syntaxCure(text string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return "Remove the lines of ``` around it."
	case strings.Contains(text, ":\u00a0") || strings.Contains(text, "\n\u00a0"):
		return "Replace its no-break spaces, as copied from a web page, with plain ones."
	case slashComment.MatchString(text):
		return "Begin a comment with #, not //."
	}
	return "Indent with spaces, and put quotes around text that holds a colon or begins with a symbol."
}

func parse(data []byte) (*yaml.Node, error) {
	text := string(data)
	if json.Valid(data) {
		// JSON writes an emoji as two escapes, which YAML refuses.
		text = surrogatePair.ReplaceAllStringFunc(text, func(escape string) string {
			if escape != `\\` {
				_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // the whole was valid
			}
			return escape
		})
	}
	var root *yaml.Node
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		switch {
		case err != nil && syntaxLine.MatchString(err.Error()):
			line, _ := strconv.Atoi(syntaxLine.FindStringSubmatch(err.Error())[1])
			return nil, &Error{max(1, line), "this is not valid YAML: " + syntaxLine.ReplaceAllString(err.Error(), ""), syntaxCure(text)}
		case err != nil && root == nil:
			return nil, &Error{1, "the file is empty", "Write at least one key."}
		case err != nil:
			return root, nil
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, &Error{document.Line, "a second document begins here", "Remove the --- line, or put the rest in a file of its own."}
		default:
			root = document.Content[0]
		}
	}
}

type decoder struct{ values, depth int }

// enter follows an alias and counts the value. Call leave afterwards.
func (d *decoder) enter(n *yaml.Node) (*yaml.Node, error) {
	d.values++
	if d.depth++; d.values > maxValues || d.depth > maxDepth {
		return nil, &Error{n.Line, fmt.Sprintf("the file has more than %d values or %d levels", maxValues, maxDepth), "Look for an alias that repeats itself."}
	}
	if n.Kind == yaml.AliasNode {
		return n.Alias, nil
	}
	return n, nil
}

func (d *decoder) leave() { d.depth-- }

func (d *decoder) decode(n *yaml.Node, v reflect.Value, name string) error {
	n, err := d.enter(n)
	defer d.leave()
	if err != nil || n.Tag == "!!null" {
		return err
	}
	switch target := v.Addr().Interface().(type) {
	case *json.RawMessage:
		*target, err = d.appendJSON(nil, n)
		return err
	case *time.Duration:
		if *target, err = Duration(n.Value); err != nil {
			return &Error{n.Line, fmt.Sprintf("%s is not a length of time", name), "Write it with a unit, such as 30s, 10m, 2h or 7d."}
		}
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(n, v.Elem(), name)
	case reflect.Struct:
		return d.decodeStruct(n, v, name)
	case reflect.Map:
		return d.decodeMap(n, v, name)
	case reflect.Slice:
		items := n.Content
		if n.Kind != yaml.SequenceNode {
			items = []*yaml.Node{n}
		}
		items = slices.DeleteFunc(slices.Clone(items), func(item *yaml.Node) bool { return item.Tag == "!!null" })
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			if err := d.decode(item, v.Index(i), "an item of "+name); err != nil {
				return err
			}
		}
		return nil
	}
	return decodeScalar(n, v, name)
}

func decodeScalar(n *yaml.Node, v reflect.Value, name string) error {
	bare, want := *n, "a whole number, such as 1000"
	switch v.Kind() {
	case reflect.String:
		if n.Kind == yaml.ScalarNode {
			v.SetString(n.Value)
			return nil
		}
		return &Error{n.Line, name + " must be text", "Put quotes around text that holds a colon, or begins with a bracket or a dash."}
	case reflect.Bool:
		want = "true or false"
	case reflect.Float64:
		want = "a number, such as 0.5"
	}
	bare.Tag, bare.Style = "", 0 // "5" in quotes is still five
	fraction, _ := strconv.ParseFloat(n.Value, 64)
	if n.Kind != yaml.ScalarNode || bare.Decode(v.Addr().Interface()) != nil || v.CanInt() && fraction != float64(int64(fraction)) {
		return &Error{n.Line, fmt.Sprintf("%s has the wrong kind of value", name), "Write " + want + "."}
	}
	return nil
}

// Duration reads a length of time as Go writes it, or in days, or with spaces.
func Duration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if days, ok := strings.CutSuffix(text, "d"); ok {
		hours, err := time.ParseDuration(days + "h")
		return 24 * hours, err
	}
	return time.ParseDuration(text)
}

// pairs returns a mapping's keys and values, with those that << brings in last.
func (d *decoder) pairs(n *yaml.Node, same func(string) string) ([][2]*yaml.Node, error) {
	var own, merged [][2]*yaml.Node
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Tag == "!!merge" {
			more, err := d.merge(value, same)
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
			continue
		}
		if line := seen[same(key.Value)]; line > 0 {
			return nil, &Error{key.Line, fmt.Sprintf("the key %q is also on line %d", key.Value, line), "Keep one of them."}
		}
		seen[same(key.Value)], own = key.Line, append(own, [2]*yaml.Node{key, value})
	}
	for _, pair := range merged {
		if seen[same(pair[0].Value)] == 0 {
			seen[same(pair[0].Value)], own = pair[0].Line, append(own, pair)
		}
	}
	return own, nil
}

func (d *decoder) merge(n *yaml.Node, same func(string) string) (pairs [][2]*yaml.Node, _ error) {
	n, err := d.enter(n)
	defer d.leave()
	if err != nil {
		return nil, err
	}
	if n.Kind != yaml.SequenceNode {
		return d.pairs(n, same)
	}
	for _, item := range n.Content {
		more, err := d.merge(item, same)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, more...)
	}
	return pairs, nil
}

func exact(key string) string { return key }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold returns the form in which two spellings of a key are equal.
func Fold(key string) string { return separators.Replace(strings.ToLower(key)) }

func (d *decoder) decodeMap(n *yaml.Node, v reflect.Value, name string) error {
	if n.Kind != yaml.MappingNode {
		return &Error{n.Line, name + " must be names with values", "Write each as name: value."}
	}
	pairs, err := d.pairs(n, exact)
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range pairs {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.decode(pair[1], value, pair[0].Value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(pair[0].Value), value)
	}
	return err
}

// A Key is a field of a struct that a file can set.
type Key struct {
	Name  string
	Short bool
	reflect.StructField
}

// Keys returns the keys of a struct type, in order.
func Keys(t reflect.Type) []Key {
	var keys []Key
	for _, field := range reflect.VisibleFields(t) {
		if name, option, _ := strings.Cut(field.Tag.Get("key"), ","); name != "" {
			keys = append(keys, Key{Name: name, Short: option == "short", StructField: field})
		}
	}
	return keys
}

func (d *decoder) decodeStruct(n *yaml.Node, v reflect.Value, name string) error {
	keys, at := Keys(v.Type()), At{Line: n.Line, lines: map[string]int{}}
	if field := v.FieldByName("At"); field.IsValid() {
		field.Set(reflect.ValueOf(at))
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		if names[i] = key.Name; key.Short && n.Kind != yaml.MappingNode {
			at.lines[key.Name] = n.Line
			return d.decode(n, v.FieldByIndex(key.Index), name)
		}
	}
	if n.Kind != yaml.MappingNode {
		return &Error{n.Line, name + " must be keys with values", "Its keys are " + strings.Join(names, ", ") + "."}
	}
	pairs, err := d.pairs(n, Fold)
	for _, pair := range pairs {
		written := pair[0].Value
		i := slices.IndexFunc(names, func(name string) bool { return Fold(name) == Fold(written) })
		if i < 0 {
			return &Error{pair[0].Line, fmt.Sprintf("unknown key %.60q", written), fmt.Sprintf("Did you mean %q?", spell.Nearest(written, names))}
		}
		at.lines[names[i]] = pair[0].Line
		field := v.FieldByIndex(keys[i].Index)
		if err := d.decode(pair[1], field, names[i]); err != nil {
			return err
		}
		if allowed := keys[i].Tag.Get("enum"); allowed != "" && field.String() != "" {
			choices := strings.Split(allowed, ",")
			choice := slices.IndexFunc(choices, func(c string) bool { return Fold(c) == Fold(field.String()) })
			if choice < 0 {
				return &Error{pair[1].Line, fmt.Sprintf("%s cannot be %.60q", names[i], field.String()), "Use one of " + strings.Join(choices, ", ") + "."}
			}
			field.SetString(choices[choice])
		}
	}
	return err
}
