package skill

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// A Set is the skills of one agent.
type Set struct {
	Skills []*Skill
	// OnClash says what to do when two skills have a tool of the same name.
	// Empty means that it is an error.
	OnClash Clash
}

// A Clash says what a [Set] does when two of its skills have a tool of the same name. With the
// zero value, [Set.Toolkit] returns an error.
type Clash string

// The ways to settle a clash.
const (
	// KeepFirst keeps the tool of the skill that comes first in the set.
	KeepFirst Clash = "first"
	// KeepLast keeps the tool of the skill that comes last.
	KeepLast Clash = "last"
	// Prefix keeps them all, each named SKILL_TOOL.
	Prefix Clash = "prefix"
)

const loadTool = "load_skill"

// Toolkit checks the skills that are not disabled, and returns them as one toolkit. It has their
// tools and guards, and the tool load_skill if any has instructions or files to read.
func (set Set) Toolkit() (synth.Toolkit, error) {
	set.Skills = slices.DeleteFunc(distinct(set.Skills), func(s *Skill) bool { return s.Disabled })
	kit := synth.Toolkit{Name: "skills"}
	byName := catalogue{}
	var listed, sections []string
	for _, s := range set.Skills {
		if err := s.Validate(); err != nil {
			return synth.Toolkit{}, err
		}
		if other := byName[strings.ToLower(s.Name)]; other != nil {
			message := "two skills are named " + s.Name
			if s.Dir != "" && other.Dir != "" {
				message += ", in " + other.Dir + " and " + s.Dir
			}
			return synth.Toolkit{}, fault.New(fault.Config, "skill", "Rename or remove one.", "%s", message)
		}
		byName[strings.ToLower(s.Name)] = s
		kit.Guards = append(kit.Guards, s.Guards...)
		if s.Eager {
			sections = append(sections, "# Skill: "+s.Name+"\n"+s.Instructions)
		}
		if s.Files != nil || !s.Eager && s.Instructions != "" {
			listed = append(listed, "- "+s.Name+": "+strings.Join(strings.Fields(s.Description), " "))
		}
	}
	var err error
	if kit.Tools, err = set.tools(); err != nil {
		return synth.Toolkit{}, err
	}
	if len(listed) > 0 {
		sections = append(sections, "You have these skills. When a task fits one, call "+loadTool+
			" with its name before you begin, and follow what it says.\n"+strings.Join(listed, "\n"))
		kit.Tools = append(kit.Tools, synth.NewTool(loadTool, "Read a skill's instructions, or one of its files.", byName.load, synth.Read))
	}
	kit.Instructions = strings.Join(sections, "\n\n")
	return kit, nil
}

// distinct returns a copy of skills in which a skill that was loaded twice appears once.
func distinct(skills []*Skill) []*Skill {
	type identity struct {
		name, dir string
		disabled  bool
	}
	seen := map[identity]bool{}
	var kept []*Skill
	for _, s := range skills {
		if s.Dir != "" && len(s.Tools)+len(s.Guards) == 0 {
			id := identity{s.Name, realPath(s.Dir), s.Disabled}
			if seen[id] {
				continue
			}
			seen[id] = true
		}
		kept = append(kept, s)
	}
	return kept
}

func (set Set) tools() ([]synth.Tool, error) {
	if !slices.Contains([]Clash{"", KeepFirst, KeepLast, Prefix}, set.OnClash) {
		return nil, fault.New(fault.Config, "skill", "Use first, last or prefix.", "%q is no way to settle a clash", set.OnClash)
	}
	// An agent finds a tool in any letter case, so names clash in any.
	owners := map[string][]*Skill{}
	for _, s := range set.Skills {
		for _, tool := range s.Tools {
			owners[strings.ToLower(tool.Name)] = append(owners[strings.ToLower(tool.Name)], s)
		}
	}
	var tools []synth.Tool
	for _, s := range set.Skills {
		for _, tool := range s.Tools {
			switch rivals := owners[strings.ToLower(tool.Name)]; {
			case len(rivals) == 1:
			case set.OnClash == "":
				return nil, fault.New(fault.Config, "skill", "Rename one, or set OnClash to KeepFirst, KeepLast or Prefix.",
					"the skills %s and %s both have a tool named %s", rivals[0].Name, rivals[1].Name, tool.Name)
			case set.OnClash == Prefix:
				tool.Name = s.Name + "_" + tool.Name
			case set.OnClash == KeepFirst && s != rivals[0], set.OnClash == KeepLast && s != rivals[len(rivals)-1]:
				continue
			}
			tools = append(tools, tool)
		}
	}
	return tools, nil
}

// A catalogue holds skills by their names in lower case.
type catalogue map[string]*Skill

type loadArgs struct {
	Name string `json:"name" jsonschema:"name of the skill"`
	File string `json:"file,omitempty" jsonschema:"one of its files; leave it out to get the instructions"`
}

func (c catalogue) load(ctx context.Context, a loadArgs) (string, error) {
	s := c[strings.ToLower(strings.TrimSpace(a.Name))]
	if s == nil {
		return "", fmt.Errorf("there is no skill %q; use a name from the list of skills", a.Name)
	}
	if a.File != "" {
		if err := s.checkRules(ctx, path.Clean(a.File)); err != nil {
			return "", err
		}
		return s.readFile(path.Clean(a.File))
	}
	text := s.Instructions + "\n" + section("Files, which "+loadTool+" can read", s.fileNames())
	if s.Dir != "" {
		text += "\nThe skill's paths are relative to " + s.Dir + "\n"
	}
	return text, nil
}
