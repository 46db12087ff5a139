package toolsearch

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/llm"
)

const (
	// resultSize is how many tools a search returns.
	resultSize = 5
	// A word of a tool's name counts nameWeight times, since the name says most about what it does.
	nameWeight = 3
	// Long descriptions go on to advice and examples, which would drown what the tool is for.
	descriptionBytes, parameterBytes = 600, 100
)

// An Index finds tools by the words of their names, descriptions and parameters. It is built by its first search.
type Index struct {
	Tools []llm.ToolSpec

	mu    sync.Mutex
	words *words.Index
}

// Search returns the tools that fit a query best, best first. A tool whose name is the query comes first.
func (x *Index) Search(query string) (found []llm.ToolSpec) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.words == nil {
		x.words = new(words.Index)
		for i, tool := range x.Tools {
			x.words.Put(strconv.Itoa(i), textOf(tool))
		}
	}
	named := slices.IndexFunc(x.Tools, func(tool llm.ToolSpec) bool { return strings.EqualFold(tool.Name, strings.TrimSpace(query)) })
	if named >= 0 {
		found = append(found, x.Tools[named])
	}
	x.words.Search(withParts(query), resultSize, func(key string, _ float32) {
		if i, _ := strconv.Atoi(key); i != named && len(found) < resultSize {
			found = append(found, x.Tools[i])
		}
	})
	return found
}

func textOf(tool llm.ToolSpec) string {
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	_ = json.Unmarshal(tool.Schema, &schema) // a parameter of another form only goes unindexed
	var text strings.Builder
	text.WriteString(strings.Repeat(withParts(tool.Name)+" ", nameWeight))
	text.WriteString(clip.Head(tool.Description, descriptionBytes))
	for name, parameter := range schema.Properties {
		text.WriteString(" " + withParts(name) + " " + clip.Head(parameter.Description, parameterBytes))
	}
	return text.String()
}

var hump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// withParts adds to a text the parts of its words in camel case, so that "getStories" has "stories".
func withParts(text string) string {
	if parts := hump.ReplaceAllString(text, "$1 $2"); parts != text {
		return text + " " + parts
	}
	return text
}
