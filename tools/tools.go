// Package tools has what an agent needs for real work: files, search, a shell
// and the web, with permissions and middleware for any tool.
//
// [Kit] gives the built-in tools. File tools cannot leave its root and keep away
// from the store and credentials, web tools reach only public HTTPS addresses, and
// there is no shell until one is asked for:
//
//	agent.Toolkits = append(agent.Toolkits, tools.Kit{Root: "repo"}.All())
//
// [Permissions] decides which calls run, and [Log], [Cache], [RateLimit], [Retry]
// and [Timeout] are middleware.
package tools

import (
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// A Kit configures the built-in tools. The zero value works in the current folder.
type Kit struct {
	// Root is the folder that file tools are confined to and commands start in.
	Root string
	// ReadOnly leaves every tool that can change something out of [Kit.All].
	ReadOnly bool
	// Protected names files and folders that the tools may read but not change, such as
	// the agent's own definition. The store, credentials and .git need not be listed.
	Protected []string
	// Shell, if set, adds the shell tool to [Kit.All].
	Shell *Shell
	Web   Web
}

var builtins = []struct {
	name string
	make func(Kit) synth.Tool
}{
	{"read_file", readFileTool},
	{"write_file", writeFileTool},
	{"edit_file", editFileTool},
	{"glob", globTool},
	{"grep", grepTool},
	{"shell", shellTool},
	{"http_request", httpRequestTool},
	{"web_fetch", webFetchTool},
	{"web_search", webSearchTool},
	{"sleep", sleepTool},
	{"wait_for_signal", waitForSignalTool},
}

func (k Kit) workspace() workspace { return workspace{dir: k.Root, protected: k.Protected} }

// Names lists the built-in tools.
func Names() []string {
	names := make([]string, len(builtins))
	for i, b := range builtins {
		names[i] = b.name
	}
	return names
}

// All returns the file and web tools, with web_search if it has a key and shell
// if k.Shell is set. For sleep and wait_for_signal, use [Kit.Only].
func (k Kit) All() synth.Toolkit {
	var tools []synth.Tool
	for _, b := range builtins {
		if b.name == "shell" && k.Shell == nil || b.name == "web_search" && !canSearch() || waits(b.name) {
			continue
		}
		if tool := b.make(k); !k.ReadOnly || tool.Effect == synth.Read {
			tools = append(tools, tool)
		}
	}
	return k.toolkit(tools)
}

// Only returns a toolkit with the named tools. If shell is named, it is included even if
// k.Shell is nil.
func (k Kit) Only(names ...string) (synth.Toolkit, error) {
	known := Names()
	var tools []synth.Tool
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return synth.Toolkit{}, fault.New(fault.Config, "tools", "Use one of "+strings.Join(known, ", ")+".",
				"there is no built-in tool %q", name)
		}
		tools = append(tools, builtins[i].make(k))
	}
	return k.toolkit(tools), nil
}

// freeText lists the arguments of built-in tools that cannot carry data to an outsider, or change anything.
var freeText = map[string][]string{
	"shell":           {"timeout"},
	"web_fetch":       {"offset"},
	"web_search":      {"limit"},
	"sleep":           {"seconds", "until"},
	"wait_for_signal": {"name", "timeout_seconds"},
}

func (k Kit) toolkit(tools []synth.Tool) synth.Toolkit {
	for i := range tools {
		tool := &tools[i]
		tool.FreeText = slices.Clone(freeText[tool.Name])
		tool.Outgoing = slices.Contains([]string{"shell", "http_request", "web_fetch", "web_search"}, tool.Name)
	}
	kit := synth.Toolkit{Name: "builtin", Tools: tools}
	if slices.ContainsFunc(tools, func(t synth.Tool) bool { return writesFiles(t.Name) }) {
		kit.Brief = k.workspace().brief
	}
	return kit
}
