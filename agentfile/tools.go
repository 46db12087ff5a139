package agentfile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/skill"
	"github.com/synth/synth/tools"
)

type toolKeys struct {
	Tools       []toolDef       `key:"tools" doc:"Built-in tools by name, commands, and other agents."`
	Shell       shellDef        `key:"shell" doc:"Settings of the shell tool. Listing it under tools turns it on."`
	Web         webDef          `key:"web" doc:"Where the web tools may go."`
	Skills      []string        `key:"skills" doc:"A skill's folder, or a folder of them."`
	Permissions *permissionsDef `key:"permissions" doc:"Which calls run, wait for a person, or are refused."`
}

type toolDef struct {
	yamlkeys.At
	Name        string            `key:"name,short" doc:"The tool's name."`
	Description string            `key:"description" doc:"What it does. The model chooses by this."`
	Command     []string          `key:"command" doc:"A program and its arguments. It reads JSON on stdin and prints its result."`
	Undo        []string          `key:"undo" doc:"A program that takes a call back. It reads the call's args and result as JSON on stdin."`
	Client      bool              `key:"client" doc:"The run's caller carries it out: the run pauses until it gives the result."`
	Agent       *definition       `key:"agent" doc:"An agent file, or an agent, that the tool gives its input to."`
	MaxDepth    int               `key:"max_depth" doc:"How long a chain of agent tools may be, from this one down."`
	NoFurther   bool              `key:"no_further" doc:"Keep that agent from delegating in its turn."`
	Env         map[string]string `key:"env" doc:"Variables for the command. ${NAME} is a variable's value."`
	Parameters  json.RawMessage   `key:"parameters" doc:"The JSON Schema of the arguments."`
	Effect      string            `key:"effect" enum:"read,idempotent,write" doc:"What it does to the world. A write, the default, never runs again by itself."`
	FreeText    []string          `key:"free_text" doc:"Arguments that may carry prose after untrusted text, though no new address, link or account number."`
	Outgoing    bool              `key:"outgoing" doc:"It sends its arguments to outsiders, so after untrusted text it is judged as a write."`
	Concurrent  bool              `key:"concurrent" doc:"Let it run beside other calls, as read tools do."`
	Final       bool              `key:"final" doc:"Make its result the agent's answer."`
	Timeout     time.Duration     `key:"timeout" doc:"In place of limits.tool_timeout."`
}

type shellDef struct {
	Timeout  time.Duration     `key:"timeout" doc:"How long a command may run, in place of limits.tool_timeout."`
	Sandbox  bool              `key:"sandbox" doc:"Confine writes to the workdir, and cut the network."`
	Env      map[string]string `key:"env" doc:"Variables for its commands, which get no secret and nothing from .env otherwise. ${NAME} is a variable's value."`
	Writable []string          `key:"writable" doc:"Further folders that a sandboxed command may change."`
}

type webDef struct {
	AllowHTTP    bool `key:"allow_http" doc:"Allow addresses without TLS."`
	AllowPrivate bool `key:"allow_private" doc:"Allow loopback and private addresses."`
}

func (b *builder) addTools(def *definition, agent *synth.Agent) error {
	var builtIn []string
	for _, t := range def.Tools {
		switch {
		case t.Agent != nil:
			tool, err := b.agentTool(def, t)
			if err != nil {
				return err
			}
			agent.Tools = append(agent.Tools, tool)
		case t.Name == "":
			return b.fail(t.Line, "Add name: to it.", "a tool has no name")
		case t.Client:
			tool, err := b.clientTool(t)
			if err != nil {
				return err
			}
			agent.Tools = append(agent.Tools, tool)
		case t.Has("command"):
			tool, err := b.commandTool(def, t)
			if err != nil {
				return err
			}
			agent.Tools = append(agent.Tools, tool)
		default:
			name, err := b.builtInName(t)
			if err != nil {
				return err
			}
			if !slices.Contains(builtIn, name) && slices.Contains(tools.Names(), name) { // addMemory takes the rest
				builtIn = append(builtIn, name)
			}
		}
	}
	if builtIn == nil {
		return nil
	}
	kit := tools.Kit{
		Root: def.Workdir, Web: tools.Web{AllowHTTP: def.Web.AllowHTTP, AllowPrivate: def.Web.AllowPrivate},
		Shell: &tools.Shell{Timeout: cmp.Or(def.Shell.Timeout, def.Limits.ToolTimeout), Sandbox: def.Shell.Sandbox},
	}
	for _, folder := range def.Shell.Writable {
		kit.Shell.Writable = append(kit.Shell.Writable, b.resolve(folder))
	}
	var v variables
	kit.Shell.Env = v.environment(def.Shell.Env)
	_ = b.lacking(def.LineOf("shell"), v) // Ready reports it
	toolkit, err := b.protectSources(kit, builtIn)
	if err != nil {
		return b.blame(def.LineOf("tools"), err)
	}
	agent.Toolkits = append(agent.Toolkits, toolkit)
	return nil
}

// protectSources returns built-in tools that cannot change the files that any agent of the
// tree is built from. Those are all known only once loading has ended, so the tools that
// do the work are made at the first call.
func (b *builder) protectSources(kit tools.Kit, names []string) (synth.Toolkit, error) {
	toolkit, err := kit.Only(names...)
	protected := sync.OnceValue(func() []synth.Tool {
		kit.Protected = b.file.protected()
		complete, _ := kit.Only(names...) // the names have been checked
		return complete.Tools
	})
	for i := range toolkit.Tools {
		toolkit.Tools[i].Run = func(ctx context.Context, args json.RawMessage) (synth.Value, error) {
			return protected()[i].Run(ctx, args)
		}
		if toolkit.Tools[i].Undo != nil {
			toolkit.Tools[i].Undo = func(ctx context.Context, call synth.FinishedCall) error {
				return protected()[i].Undo(ctx, call)
			}
		}
	}
	return toolkit, err
}

func (b *builder) builtInName(t toolDef) (string, error) {
	names := slices.Concat(tools.Names(), memoryToolNames())
	i := slices.IndexFunc(names, func(name string) bool { return yamlkeys.Fold(name) == yamlkeys.Fold(t.Name) })
	if i < 0 {
		return "", b.fail(t.Line, fmt.Sprintf("Did you mean %q? A tool of your own needs a command. The built-in ones are %s.", spell.Nearest(t.Name, names), strings.Join(names, ", ")),
			"there is no built-in tool %q", t.Name)
	}
	if slices.ContainsFunc([]string{"description", "undo", "env", "parameters", "effect", "concurrent", "final", "timeout", "max_depth", "no_further"}, t.Has) {
		return "", b.fail(t.Line, "List it by name alone, or add a command to make it a tool of your own.", "the built-in tool %s takes no settings here", t.Name)
	}
	return names[i], nil
}

func (b *builder) addSkills(def *definition, agent *synth.Agent) error {
	if len(def.Skills) == 0 {
		return nil
	}
	var set skill.Set
	for _, path := range def.Skills {
		skills, err := skill.Load(b.resolve(path))
		if err != nil {
			return b.blame(def.LineOf("skills"), err)
		}
		b.protectSkills(b.resolve(path), skills, def.Workdir)
		set.Skills = append(set.Skills, skills...)
	}
	for _, s := range set.Skills {
		for _, warning := range s.Warnings {
			b.file.Warnings = append(b.file.Warnings, "skill "+s.Name+": "+warning)
		}
	}
	toolkit, err := set.Toolkit()
	if err != nil {
		return b.blame(def.LineOf("skills"), err)
	}
	agent.Toolkits = append(agent.Toolkits, toolkit)
	return nil
}

func (b *builder) checkToolNames(def *definition, agent *synth.Agent) error {
	seen := map[string]bool{}
	for _, tool := range agent.Describe().Tools {
		if seen[tool.Name] {
			return b.fail(def.LineOf("tools"), "Rename one of them, or leave one out.", "two tools are named %q", tool.Name)
		}
		seen[tool.Name] = true
	}
	return nil
}
