package dialect

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// flatten reads a schema, and folds into it the references and combinations that
// the dialect lacks. No provider takes any of them at the root.
func (t *translator) flatten(value gjson.Result, root bool, depth int) node {
	n := parse(value)
	if depth > maxDepth {
		t.fail(errors.New("the schema is more than 100 levels deep"))
	}
	if t.err != nil {
		return n
	}
	if ref := n.get("$ref").Str; ref != "" && (root || t.inline) {
		n.take("$ref")
		n.merge(t.expand(ref, root, depth))
	}
	if root || t.keywords != nil {
		all, _ := n.take("allOf")
		for _, part := range all.Array() {
			n.merge(t.flatten(part, root, depth+1))
		}
	}
	if root {
		t.flattenChoices(&n, depth)
	}
	return n
}

// flattenChoices offers the properties of all the root's alternatives, and describes the choice.
func (t *translator) flattenChoices(n *node, depth int) {
	for _, key := range [...]string{"anyOf", "oneOf", "not", "enum"} {
		choices, ok := n.take(key)
		if !ok {
			continue
		}
		n.note(key, choices)
		for _, choice := range choices.Array() {
			if key == "not" || key == "enum" {
				break
			}
			opened := len(t.open)
			branch := t.flatten(choice, true, depth+1)
			t.open = t.open[:opened]
			if branch.has("properties") {
				mine := n.get("properties")
				if !mine.IsObject() {
					mine = gjson.Parse("{}")
				}
				n.set("properties", unite(mine, branch.get("properties"), "anyOf"))
			}
		}
	}
}

func (t *translator) expand(ref string, root bool, depth int) node {
	target := t.resolve(ref)
	if !target.Exists() {
		t.fail(fmt.Errorf("the reference %q leads nowhere in the schema", ref))
		return node{}
	}
	i := slices.IndexFunc(t.open, func(e expansion) bool { return e.ref == ref })
	if i < 0 && ref != "#" {
		t.open = append(t.open, expansion{ref, len(t.path)})
		return t.flatten(target, root, depth+1)
	}
	if t.acyclic {
		t.fail(ErrInexpressible)
	}
	// Recursion cannot be written out, so the reference is put in words.
	first := 0
	if i >= 0 {
		first = t.open[i].depth
	}
	n := node{notes: []string{"has the same schema as " + t.place(first)}}
	if kind := target.Get("type"); kind.Exists() {
		n.set("type", kind.Raw)
	}
	return n
}

// resolve follows a JSON pointer within the schema.
func (t *translator) resolve(ref string) gjson.Result {
	pointer, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || pointer != "" && pointer[0] != '/' {
		return gjson.Result{}
	}
	target := t.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		target = target.Get(gjson.Escape(strings.NewReplacer("~1", "/", "~0", "~").Replace(step)))
	}
	return target
}
