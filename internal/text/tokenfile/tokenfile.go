// Package tokenfile recognises a file of settings in which a server's token is written out.
package tokenfile

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/internal/text/utf8text"
)

const maxBytes = 1 << 20

// Holds reports whether a file is JSON or YAML, and has a token in the settings of a server.
func Holds(name string, data []byte) bool {
	if len(data) > maxBytes || !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name))) {
		return false
	}
	var document yaml.Node
	return yaml.Unmarshal(utf8text.Bytes(data), &document) == nil && holdsToken(&document, false)
}

// serverKeys hold the settings of MCP servers, and the variables and headers of any program.
var serverKeys = []string{"mcpservers", "servers", "mcp", "env", "headers"}

// holdsToken reports whether a secret is written out in a server's settings, where
// a reference to a variable belongs. InServer is set within such settings.
func holdsToken(node *yaml.Node, inServer bool) bool {
	if inServer && node.Kind == yaml.ScalarNode {
		return textHoldsToken(node.Value)
	}
	for i, child := range node.Content {
		// A value follows its key in a mapping, and its flag in a list of arguments.
		label := ""
		if i > 0 && (node.Kind == yaml.MappingNode && i%2 == 1 || strings.HasPrefix(node.Content[i-1].Value, "--")) {
			label = node.Content[i-1].Value
		}
		if inServer && isToken(label, child.Value) || holdsToken(child, inServer || slices.Contains(serverKeys, strings.ToLower(label))) {
			return true
		}
	}
	return false
}

// textHoldsToken looks into an address, and into an argument such as --token=X or "Authorization: X".
func textHoldsToken(text string) bool {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		for name, values := range address.Query() {
			if isToken("_"+name, values[0]) {
				return true
			}
		}
		password, _ := address.User.Password()
		return isToken("password", password)
	}
	i := strings.IndexAny(text, "=:")
	return i > 0 && !strings.Contains(text[:i], " ") && isToken(text[:i], text[i+1:])
}

func isToken(name, value string) bool {
	return len(value) >= 8 && !strings.Contains(value, "${") && secrets.IsSecretName(name)
}
