package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/tools/internal/shellparse"
)

// A gate decides what one running call of a built-in tool may reach. The permissions
// have seen the call's arguments, but not the files that a search finds, the address
// of a redirect, or the folder that a child agent's paths start from.
type gate struct {
	ctx  context.Context
	call synth.ToolCall
	root workspace
	// dir is the root, absolute and with its links followed.
	dir string
	// judges are the [Permissions] that bind the call, and judgeDirs their roots in the form of dir.
	judges    []*judge
	judgeDirs []string
	// usual is what policies of other kinds say of reading or writing an arbitrary file.
	usual map[string]verdict
	// store holds the files of the run's store, and protected those of [Kit.Protected].
	store, protected []string
}

// An inquiry in a context has each [Permissions] policy add its judge and allow the
// call. So [synth.RulingOn] then gives the ruling of the other policies alone.
type inquiry struct{ judges []*judge }

type inquiryKey struct{}

// newGate returns the gate for a call of the named tool.
func (w workspace) newGate(ctx context.Context, tool string, args any) *gate {
	encoded, _ := json.Marshal(args) // they came from JSON
	g := &gate{
		ctx: ctx, call: synth.ToolCall{Name: tool, Args: encoded}, root: w, dir: w.real(),
		store: journal.AbilitiesOf(synth.Info(ctx).Store).Files,
	}
	for _, name := range w.protected {
		g.protected = append(g.protected, followLinks(w.join(name)))
	}
	reading, judges := g.askOthers("read_file", "file")
	g.judges = judges
	g.usual = map[string]verdict{"read_file": reading.verdict}
	for _, j := range judges {
		g.judgeDirs = append(g.judgeDirs, j.root.real())
	}
	return g
}

// askOthers returns what the policies that are not [Permissions] say of a call with a path.
func (g *gate) askOthers(tool, name string) (finding, []*judge) {
	var asked inquiry
	args, _ := json.Marshal(struct { // a string always encodes
		Path string `json:"path"`
	}{name})
	ruling := synth.RulingOn(context.WithValue(g.ctx, inquiryKey{}, &asked), synth.ToolCall{Name: tool, Args: args})
	return findingOf(ruling), asked.judges
}

func findingOf(ruling synth.Ruling) finding {
	switch {
	case ruling.Deny:
		return finding{deny, ruling.Reason}
	case ruling.Ask:
		return finding{ask, ruling.Reason}
	default:
		return finding{}
	}
}

// rules returns what the permissions say of an access to a file. Name has its links
// followed, and is relative to the root unless it lies outside.
func (g *gate) rules(how access, name string) finding {
	var found finding
	for i, j := range g.judges {
		found = stricter(found, j.roads.path(how, g.spellingsFor(i, name)...))
	}
	tool := "read_file"
	if how&writes != 0 {
		tool = "write_file"
	}
	if _, known := g.usual[tool]; !known {
		writing, _ := g.askOthers(tool, "file")
		g.usual[tool] = writing.verdict
	}
	// A policy that says the same of every file has a rule about that tool, not about a path.
	if other, _ := g.askOthers(tool, filepath.ToSlash(name)); other.verdict > g.usual[tool] {
		found = stricter(found, other)
	}
	return found
}

// spellingsFor returns a file's path from the tool's root, and from the root of a judge.
func (g *gate) spellingsFor(judge int, name string) []string {
	if g.judgeDirs[judge] == g.dir {
		return []string{filepath.ToSlash(name)}
	}
	return []string{filepath.ToSlash(name), filepath.ToSlash(relativeIfInside(g.judgeDirs[judge], g.absolute(name)))}
}

func (g *gate) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(g.dir, name)
}

// approved reports whether the call had to be approved, and so was, since it is running.
func (g *gate) approved() bool { return synth.RulingOn(g.ctx, g.call).Ask }

// check returns an error if the call may not reach a path that its arguments name.
func (g *gate) check(how access, given string) error {
	name := g.root.resolve(given)
	for _, spelling := range slices.Compact([]string{name, relativeIfInside(g.dir, g.absolute(filepath.Clean(given)))}) {
		if what := g.offLimits(how, spelling); what != "" {
			return offLimitsError(how, given, what)
		}
	}
	if what := g.sameAsOwnFile(how, name); what != "" {
		return offLimitsError(how, given, what)
	}
	switch found := g.rules(how, name); {
	case found.verdict == deny:
		return fault.New(synth.ErrRejected, "permissions", "", "permission denied for %s: %s", given, found.reason)
	case found.verdict == ask && !g.approved():
		return fault.New(synth.ErrRejected, "permissions", "", "%s needs a person's approval (%s); make the call again with the path %s",
			given, found.reason, g.absolute(name))
	}
	return nil
}

// hider returns a function that reports whether a search from start must leave a file out.
// A file that needs approval is searched only if start needed it too.
func (g *gate) hider(how access, start string) func(name string) bool {
	limit := g.rules(how, start).verdict
	return func(name string) bool {
		name = filepath.FromSlash(name)
		return g.offLimits(how, name) != "" || g.rules(how, name).verdict > limit
	}
}

// checkLine returns an error if a shell line names a file that the call may not reach, or
// goes through a folder to one. A sandbox hides such files, so there a folder may hold them.
func (g *gate) checkLine(line string, sandboxed bool) error {
	if secret := secrets.Known(g.ctx).NewlyMarked("", line); secret != "" {
		return fault.New(synth.ErrRejected, "tools", "", "the command was not run: it holds the mask of %s, which is not that value", secret)
	}
	parts, _ := shellparse.Parse(line) // the permissions ask about a line that does not parse
	for _, u := range g.root.uses(parts) {
		name := g.absolute(g.root.resolve(u.path))
		if _, err := os.Lstat(name); err != nil && u.access == reads {
			continue // the argument is not a file
		}
		if err := g.check(u.access, u.path); err != nil {
			return err
		}
		holdsStore := slices.ContainsFunc(g.store, func(file string) bool { return within(name, file) })
		if u.deep && u.filter == nil && u.access == writes && holdsStore {
			return offLimitsError(writes, u.path, "a folder that holds Synth's store")
		}
		if u.deep && !sandboxed {
			if err := g.checkFolder(u); err != nil {
				return err
			}
		}
	}
	return nil
}

// redirect returns why the call may not follow a redirect, or "". An approval covers
// the host that was shown, unless a rule singles out the new address.
func (g *gate) redirect(first, next *url.URL) string {
	var args map[string]any
	_ = json.Unmarshal(g.call.Args, &args) // newGate encoded a struct
	args["url"] = next.String()
	encoded, _ := json.Marshal(args) // they came from JSON
	found := findingOf(synth.RulingOn(g.ctx, synth.ToolCall{Name: g.call.Name, Args: encoded}))
	singledOut := slices.ContainsFunc(g.judges, func(j *judge) bool {
		return j.roads.address(next.String()).verdict > j.roads.address(first.String()).verdict
	})
	switch {
	case found.verdict == deny:
		return fmt.Sprintf("the redirect to %s was not followed: permission denied: %s", next.Redacted(), found.reason)
	case found.verdict == ask && (next.Host != first.Host || singledOut || !g.approved()):
		return fmt.Sprintf("the redirect to %s needs a person's approval; make a call with that address", next.Redacted())
	}
	return ""
}
