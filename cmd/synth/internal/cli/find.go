package cli

import (
	"context"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/internal/command/console"
)

// findTargets returns the targets in the working folder and two levels below it.
// A project counts as one, whatever files it is made of.
func findTargets() []string { return targetsIn(".", 2) }

func targetsIn(dir string, depth int) []string {
	if _, err := os.Stat(filepath.Join(dir, projectFile)); err == nil {
		if target, err := findTarget(dir); err == nil && dir == "." {
			return append([]string{target}, slices.DeleteFunc(agentfile.Find(dir), func(path string) bool { return path == target })...)
		}
		return []string{dir}
	}
	found := agentfile.Find(dir)
	if pkg, _ := build.ImportDir(dir, 0); pkg.Name == "main" && slices.Contains(pkg.Imports, "github.com/synth/synth/app") {
		found = append(found, dir)
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		name := entry.Name()
		if depth > 0 && entry.IsDir() && !holdsNoSource(name) {
			found = append(found, targetsIn(filepath.Join(dir, name), depth-1)...)
		}
	}
	return found
}

func holdsNoSource(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"node_modules", "vendor", "testdata"}, folder)
}

// pickTarget returns the target that a command was given, or else finds one, asking if there are several.
func (in *invocation) pickTarget(ctx context.Context, args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	found := findTargets()
	_, noProject := os.Stat(projectFile)
	switch {
	case len(found) == 0:
		return "", console.Usage("`synth init` makes one, or name a target.", "there is no agent in this folder")
	case len(found) == 1 && (!in.Interactive() || agentCoreProject(found[0]) == "") || !in.Interactive() && noProject == nil:
		return found[0], nil
	case !in.Interactive():
		return "", console.Usage("Name one of them.", "there are several agents here: %s", strings.Join(found, ", "))
	}
	var choices []prompt.Choice
	for _, path := range found {
		choices = append(choices, prompt.Choice{Value: path})
	}
	ask, picked := prompt.New(ctx, in.Console), found[0]
	ask.One("Which agent?", &picked, in.withDeployments(ctx, choices)...)
	if target, deploy := strings.CutPrefix(picked, deployChoice); deploy && !slices.Contains(found, picked) {
		return target, in.offerToDeploy(ctx, ask, target)
	}
	return picked, ask.Err()
}
