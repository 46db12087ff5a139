package scaffold

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/synth/synth/internal/command/console"
)

// maxName leaves room within the 64 characters that providers allow a tool's name.
const maxName = 48

var between = regexp.MustCompile(`[^a-z0-9_-]+`)

// Identifier makes a name such as "Travel Planner" fit a file, a tool and a URL: travel_planner.
func Identifier(name string) (string, error) {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	id := strings.Trim(between.ReplaceAllString(bare, "_"), "_-")
	if id == "" || len(id) > maxName {
		return "", console.Usage("Use 1 to 48 Latin letters or digits.", "%.60q cannot be made into a name", name)
	}
	return id, nil
}

func identifiers(names []string) (ids []string, _ error) {
	for _, name := range names {
		id, err := Identifier(name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// constructor returns the name of the Go function that makes something: newTravelPlanner.
func constructor(id string) string {
	name := "new"
	for word := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '_' || r == '-' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// ToolFunc returns the Go function that makes a tool of the user's own.
func ToolFunc(id string) string { return constructor(id) + "Tool" }

// ToolPath returns where in a project a tool of the user's own is.
func ToolPath(id string, inGo bool) string {
	if inGo {
		return id + "_tool.go" // with the name last, a tool called "linux" would be a build constraint
	}
	return "tools/" + id + ".sh"
}
