package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

const documented = `package main

//go:generate synth generate

import (
	"context"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/provider"
)

type Paging[T any] struct {
	After T // where the last page ended
}

type unit struct {
	// Name is "C" or "F".
	Name string
}

type weatherArgs struct {
	Paging[string]
	// City is the name of the city.
	City string ` + "`json:\"city\"`" + `
	// Days has a tag, which wins.
	Days  int ` + "`jsonschema:\"from the tag\"`" + `
	Units []unit
	Near  []struct {
		Km int // how far
	}
}

// weather gives the forecast.
func weather(context.Context, weatherArgs) (string, error) { return "", nil }

// forecaster talks about the weather.
var forecaster = &synth.Agent{
	Description: forecasterDoc, Model: provider.Model("test"),
	Tools: []synth.Tool{synth.NewTool("weather", weatherDoc, weather)},
}

func main() { app.Main(app.Config{}, forecaster) }
`

func TestDescriptionsComeFromDocComments(t *testing.T) {
	t.Parallel()
	dir := create(t, t.TempDir(), "plain", "test", "go")
	path := filepath.Join(dir, "documented", "main.go")
	dir = filepath.Dir(path)
	save(t, path, documented)
	succeed(t, command(t, dir, "go", "generate"))
	out := succeed(t, command(t, dir, "synth", "inspect", ".", "--json"))
	for _, want := range []string{
		"forecaster talks about the weather.", "weather gives the forecast.", "City is the name of the city.",
		"from the tag", "where the last page ended", `Name is \"C\" or \"F\".`, "how far",
	} {
		if !strings.Contains(out, `"description":"`+want+`"`) {
			t.Errorf("nothing is described as %s in %s", want, out)
		}
	}

	save(t, path, strings.Replace(documented, "// weather gives the forecast.\n", "", 1))
	if out, err := command(t, dir, "synth", "package", ".").CombinedOutput(); err == nil || !strings.Contains(string(out), "weather has no doc comment") {
		t.Errorf("package did not generate again: %v: %s", err, out)
	}
}

func TestANewModuleIsTidy(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	created := succeed(t, command(t, dir, "synth", "create", "agent", "shop"))
	changes, err := command(t, filepath.Join(dir, "shop"), "go", "mod", "tidy", "-diff").CombinedOutput()
	if strings.Contains(created+string(changes), "GOPROXY=off") {
		t.Skipf("the module cache lacks something that tidying reads: %s%s", created, changes)
	}
	if err != nil {
		t.Errorf("%v: %s", err, changes)
	}
}
