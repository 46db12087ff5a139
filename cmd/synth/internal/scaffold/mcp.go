package scaffold

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/synth/synth/internal/command/console"
)

// KnownServers are MCP servers that can be asked for by name. About is the command.
var KnownServers = choices(
	"filesystem", "npx -y @modelcontextprotocol/server-filesystem .",
	"git", "uvx mcp-server-git",
	"fetch", "uvx mcp-server-fetch",
	"time", "uvx mcp-server-time",
	"playwright", "npx -y @playwright/mcp",
)

// A Server is an MCP server: a command or an address.
type Server struct {
	Name    string
	Command []string
	URL     string
}

// ParseServer reads a known server's name, NAME=COMMAND or NAME=URL.
func ParseServer(text string) (s Server, err error) {
	const cure = "Write NAME=COMMAND or NAME=URL, or one of filesystem, git, fetch, time and playwright."
	name, where, _ := strings.Cut(text, "=")
	if s.Name, err = Identifier(name); err != nil {
		return s, err
	}
	for _, known := range KnownServers {
		if known.Value == s.Name && where == "" {
			where = known.About
		}
	}
	if where = strings.TrimSpace(where); strings.HasPrefix(where, "http://") || strings.HasPrefix(where, "https://") {
		s.URL = where
		return s, nil
	}
	// A variable stays a word: its value may be a key, which must not reach a file.
	if s.Command, err = shell.Fields(where, func(name string) string {
		if name == "IFS" {
			return " "
		}
		return "$" + name
	}); err != nil || len(s.Command) == 0 {
		return s, console.Usage(cure, "%.80q is not an MCP server", text)
	}
	return s, nil
}

// YAML returns the server as an item of an agent file's mcp.
func (s Server) YAML() string {
	if s.URL != "" {
		return fmt.Sprintf("{name: %s, url: %q}", yamlWord(s.Name), s.URL)
	}
	return fmt.Sprintf("{name: %s, command: %s}", yamlWord(s.Name), yamlList(s.Command))
}

// Go returns the server as an item of an agent's Toolkits.
func (s Server) Go() string {
	if s.URL != "" {
		return fmt.Sprintf("(&mcp.Client{Name: %q, URL: %q}).Toolkit()", s.Name, s.URL)
	}
	return fmt.Sprintf("(&mcp.Client{Name: %q, Command: %#v}).Toolkit()", s.Name, s.Command)
}
