// Package skill bundles tools with the instructions and files that go with them.
//
// Write a [Skill] in Go, or [Load] folders in the Agent Skills format, and give a
// [Set] of them to an agent:
//
//	skills, err := skill.Load("./skills")
//	kit, err := skill.Set{Skills: skills}.Toolkit()
//	agent.Toolkits = append(agent.Toolkits, kit)
//
// The model first sees each skill's name and description, and reads its
// instructions and files when it needs them.
package skill

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// A Skill is one reusable ability. It needs a name and a description.
type Skill struct {
	Name string
	// Description says what the skill does and when to use it.
	Description string
	// Instructions are shown when the model asks for them, or from the start if Eager is set.
	Instructions string
	Eager        bool
	// Disabled keeps the whole skill from the agent. [Load] sets it for a SKILL.md that
	// says disable-model-invocation, is empty or cannot be read.
	Disabled bool
	Tools    []synth.Tool
	// Guards are added to those of an agent that has the skill.
	Guards []synth.Guard
	// Files are what the model may read beside the instructions.
	Files fs.FS
	// Dir is where Files are on disk, if they are, so that the model can run a script.
	Dir string
	// Metadata is for people and programs: a version, a licence, an author.
	Metadata map[string]any
	// Warnings say how a loaded SKILL.md bends its format.
	Warnings []string
}

// Limits of the Agent Skills format.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

var nameForm = regexp.MustCompile(`^[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$`)

// Validate reports everything that makes the skill unusable.
func (s *Skill) Validate() error {
	var faults []string
	if strings.TrimSpace(s.Name) == "" {
		faults = append(faults, "it has no name")
	}
	if strings.TrimSpace(s.Description) == "" {
		faults = append(faults, "it has no description")
	}
	seen := map[string]bool{}
	for i, tool := range s.Tools {
		switch name := strings.ToLower(tool.Name); {
		case name == "":
			faults = append(faults, fmt.Sprintf("tool %d has no name", i+1))
		case seen[name]:
			faults = append(faults, "it has two tools named "+tool.Name)
		case tool.Run == nil || tool.Description == "":
			faults = append(faults, "the tool "+tool.Name+" lacks a description or a Run function")
		}
		seen[strings.ToLower(tool.Name)] = true
	}
	if len(faults) == 0 {
		return nil
	}
	return fault.New(fault.Config, "skill", "Correct the skill's definition.",
		"the skill %q is unusable: %s", s.Name, strings.Join(faults, "; "))
}

// Markdown returns a summary for people.
func (s *Skill) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n", s.Name, s.Description)
	var tools, metadata []string
	for _, tool := range s.Tools {
		tools = append(tools, tool.Name+": "+tool.Description)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Metadata)) {
		metadata = append(metadata, fmt.Sprintf("%s: %v", key, s.Metadata[key]))
	}
	out.WriteString(section("Tools", tools) + section("Files", s.fileNames()) + section("Metadata", metadata) + section("Warnings", s.Warnings))
	return out.String()
}

func section(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n## " + title + "\n- " + strings.Join(items, "\n- ") + "\n"
}
