package tools

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
)

// This file finds the files that a call of a tool from elsewhere names.

// pathKey matches the names of arguments that hold paths, in lower case.
var pathKey = regexp.MustCompile(`(path|file|file_?name|dir|directory|folder)s?$|^(directories|source|src|destination|dest|dst)$`)

// pathsIn returns the paths among decoded arguments, in lists and objects at any depth.
func pathsIn(key string, value any) []string {
	var paths []string
	switch value := value.(type) {
	case string:
		if value != "" && pathKey.MatchString(strings.ToLower(key)) {
			paths = append(paths, strings.TrimPrefix(value, "file://"))
		}
	case []any:
		for _, item := range value {
			paths = append(paths, pathsIn(key, item)...)
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			paths = append(paths, pathsIn(inner, value[inner])...)
		}
	}
	return paths
}

// Protect is middleware for a tool that is not built in. It refuses a call whose arguments
// name a file that the built-in tools keep away from, such as the store or a .env file.
// Relative paths start from k.Root.
func (k Kit) Protect(tool synth.Tool) synth.Tool {
	return around(func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
		var decoded any
		_ = json.Unmarshal(args, &decoded) // what is not JSON names no file
		if paths := pathsIn("", decoded); paths != nil {
			g := k.workspace().newGate(ctx, tool.Name, args)
			for _, name := range paths {
				if err := g.check(accessOf(withoutServer(tool.Name)), expandHome(name)); err != nil {
					return synth.Value{}, err
				}
			}
		}
		return tool.Run(ctx, args)
	})(tool)
}
