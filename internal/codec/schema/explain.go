package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
)

// maxProblems is how many problems one error lists.
const maxProblems = 5

// requirements words each keyword's rule. The verb takes the keyword's value.
var requirements = map[string]string{
	"enum":             "must be one of %s",
	"const":            "must be %s",
	"minimum":          "must be at least %s",
	"maximum":          "must be at most %s",
	"exclusiveMinimum": "must be greater than %s",
	"exclusiveMaximum": "must be less than %s",
	"multipleOf":       "must be a multiple of %s",
	"minLength":        "must have at least %s characters",
	"maxLength":        "must have at most %s characters",
	"pattern":          "must match the pattern %s",
	"minItems":         "must have at least %s items",
	"maxItems":         "must have at most %s items",
	"minProperties":    "must have at least %s fields",
	"maxProperties":    "must have at most %s fields",
}

var typeNames = map[string]string{
	"string": "a string", "number": "a number", "integer": "an integer", "boolean": "true or false",
	"array": "an array", "object": "an object", "null": "null",
}

// explain returns the error for a value that n does not accept. Each problem names
// its place in the value, as in "items[2].price: must be at least 0.1, got 0".
func explain(n *node, value any) error {
	var e explainer
	e.visit(n, value, "", 0)
	return errors.New(shorten(strings.Join(e.problems, "; "), 1000))
}

type explainer struct {
	problems []string
}

func (e *explainer) report(path, format string, args ...any) {
	problem := fmt.Sprintf(format, args...)
	if path != "" {
		problem = path + ": " + problem
	}
	if len(e.problems) < maxProblems && !slices.Contains(e.problems, problem) {
		e.problems = append(e.problems, problem)
	}
}

// visit reports why n does not accept value, if it does not.
func (e *explainer) visit(n *node, value any, path string, depth int) {
	if len(e.problems) >= maxProblems || n.accepts(value) {
		return
	}
	var own explainer
	if depth <= maxDepth {
		for _, part := range n.parts {
			if own.visitKeywords(part, value, path) {
				break
			}
			own.visitSubschemas(part, value, path, depth+1)
		}
	}
	if own.problems == nil {
		own.report(path, "%s breaks the schema's rule %q", show(value), failedKeyword(n.validate(value)))
	}
	for _, problem := range own.problems {
		e.report("", "%s", problem)
	}
}

// visitKeywords reports a broken rule that involves no subschema, and whether it found one.
func (e *explainer) visitKeywords(n *node, value any, path string) bool {
	keyword := failedKeyword(n.shallowValidator().Validate(value))
	if keyword == "" {
		keyword = n.brokenNumberRule(value)
	}
	switch {
	case n.refusesAll():
		e.report(path, "is not allowed")
	case keyword == "":
		return false
	case keyword == "type":
		e.reportType(n, value, path)
	case keyword == "uniqueItems":
		e.report(path, "must not repeat an item, got %s", show(value))
	case keyword == "pattern":
		e.report(path, requirements[keyword]+", got %s", n.schema.Pattern, show(value))
	default:
		e.report(path, requirements[keyword]+", got %s", shorten(string(strictjson.Must(n.keywords[keyword])), 700), show(value))
	}
	return true
}

func (e *explainer) reportType(n *node, value any, path string) {
	var names []string
	for _, name := range jsonTypes {
		if n.allowsType(name) && (name != "integer" || !n.allowsType("number")) {
			names = append(names, typeNames[name])
		}
	}
	if names == nil {
		e.report(path, "the schema allows no value here")
		return
	}
	e.report(path, "must be %s, got %s", strings.Join(names, " or "), show(value))
}

func (e *explainer) visitSubschemas(n *node, value any, path string, depth int) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if child := n.item(i); child != nil {
				e.visit(child, item, fmt.Sprintf("%s[%d]", path, i), depth)
			}
		}
	case map[string]any:
		e.visitMembers(n, value, path, depth)
	}
	for _, branches := range n.unions() {
		if !anyAccepts(branches, value) {
			e.visitUnion(n, likelyBranches(branches, value), value, path, depth)
		}
	}
	for _, conditional := range n.conditional(value) {
		e.visit(conditional, value, path, depth)
	}
}

func (e *explainer) visitMembers(n *node, object map[string]any, path string, depth int) {
	pathOf := func(name string) string {
		if path == "" {
			return clip.Head(name, 100)
		}
		return path + "." + clip.Head(name, 100)
	}
	for _, name := range n.schema.Required {
		if _, present := object[name]; !present {
			e.report(pathOf(name), "is required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		for _, child := range n.member(name) {
			if child.refusesAll() && child.schema == n.schema.AdditionalProperties && n.properties != nil {
				known := slices.Sorted(maps.Keys(n.schema.Properties))
				e.report(pathOf(name), "is not a known field (the fields are %s)", strings.Join(known, ", "))
			} else {
				e.visit(child, object[name], pathOf(name), depth)
			}
		}
		for _, needed := range n.schema.DependentRequired[name] {
			if _, present := object[needed]; !present {
				e.report(pathOf(needed), "is required with %s", name)
			}
		}
	}
}

func (e *explainer) visitUnion(n *node, likely []*node, value any, path string, depth int) {
	switch len(likely) {
	case 0:
		e.reportType(n, value, path)
	case 1:
		e.visit(likely[0], value, path, depth)
	default:
		var reasons []string
		for _, branch := range likely {
			var alone explainer
			alone.visit(branch, value, "", depth)
			reasons = append(reasons, "("+shorten(strings.Join(alone.problems, "; "), 300)+")")
		}
		e.report(path, "fits none of the allowed forms: %s", strings.Join(reasons, " or "))
	}
}

// failedKeyword returns the keyword that starts the library's innermost message, or "" for nil.
// The rest of that message is not used, because it shows values in Go's notation.
func failedKeyword(err error) string {
	if err == nil {
		return ""
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	keyword, _, _ := strings.Cut(err.Error(), ":")
	return keyword
}

func show(value any) string {
	return shorten(string(strictjson.Must(value)), 100)
}

func shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return clip.Head(text, size) + "…"
}
