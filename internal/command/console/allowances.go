package console

import (
	"encoding/json"
	"regexp"

	"github.com/synth/synth"
)

// Allowances are the approvals that a person has given for the rest of a conversation.
// They only answer what is asked, so a rule that denies a call still holds.
// The zero value has none. It is not safe for concurrent use.
type Allowances struct{ given map[allowance]bool }

// An allowance covers the calls of one tool that are asked about for the same reason.
// For the shell, which can do anything, it covers one command line.
type allowance struct{ tool, dir, reason, command string }

// subject matches what a reason quotes of one call, as in: "a.txt" matches the rule ask: write_file.
var subject = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func allowanceFor(item synth.Pending) allowance {
	a := allowance{tool: item.Tool, dir: item.Dir, reason: subject.ReplaceAllString(item.Prompt, "")}
	if item.Tool == "shell" {
		var args struct{ Command string }
		a.command = string(item.Args)
		if json.Unmarshal(item.Args, &args) == nil && args.Command != "" {
			a.command = args.Command
		}
	}
	return a
}

// CanAlwaysAllow reports whether an item can be allowed for good. A call that carries
// untrusted values cannot, since each time they are others.
func CanAlwaysAllow(item synth.Pending) bool {
	return item.Kind == synth.KindApproval && len(item.Untrusted) == 0
}

// AllowanceScope names what allowing an item for good would cover.
func AllowanceScope(item synth.Pending) string {
	if allowanceFor(item).command != "" {
		return "this command"
	}
	return item.Tool
}

// Add allows the calls that are like the item's.
func (a *Allowances) Add(item synth.Pending) {
	if a.given == nil {
		a.given = map[allowance]bool{}
	}
	a.given[allowanceFor(item)] = true
}

// Cover reports whether an item needs no asking.
func (a *Allowances) Cover(item synth.Pending) bool {
	return CanAlwaysAllow(item) && a.given[allowanceFor(item)]
}
