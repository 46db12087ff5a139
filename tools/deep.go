package tools

import (
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/tools/internal/shellparse"
)

// This file finds the restricted files that a command reaches by going through a folder.

// maxReported is the most files and folders that one refusal names.
const maxReported = 20

// A hit is a restricted file that a command reaches, or the restricted folder that holds one.
type hit struct {
	// name is relative to the root unless it lies outside.
	name     string
	isFolder bool
}

// A sweep is one pass over the files that a use reaches.
type sweep struct {
	root workspace
	use  use
	// restricts is given names in the form of [hit.name].
	restricts func(name string) bool
	// skips, if set, reports whether a folder need not be entered.
	skips func(name string) bool
	// limit, if positive, is the most entries that are looked at.
	limit int
}

// run returns the hits, and whether it ended before its limit.
func (s sweep) run(ctx context.Context) (hits []hit, complete bool) {
	top := s.root.resolve(s.use.path)
	folder := s.root.join(top)
	var filter shellparse.Filter
	if s.use.filter != nil {
		filter = *s.use.filter
	}
	walked := 0
	complete = true
	whole := "" // the folder of which the command takes everything
	_ = filepath.WalkDir(folder, func(absolute string, entry fs.DirEntry, err error) error {
		walked++
		if ctx.Err() != nil || s.limit > 0 && walked > s.limit {
			complete = false
			return fs.SkipAll
		}
		if err != nil {
			return nil //nolint:nilerr // what cannot be listed cannot be read
		}
		inner := strings.TrimPrefix(absolute[len(folder):], string(filepath.Separator))
		name := filepath.Join(top, inner)
		choice := shellparse.Take
		if filter.Choose != nil && inner != "" && (whole == "" || !within(whole, absolute)) {
			choice = filter.Choose(filepath.ToSlash(inner), entry.IsDir())
		}
		isReported := slices.ContainsFunc(hits, func(h hit) bool { return within(h.name, name) })
		switch {
		case entry.IsDir() && (choice == shellparse.Prune || isReported || s.skips != nil && s.skips(name)):
			return fs.SkipDir
		case entry.IsDir() && choice == shellparse.TakeAll:
			whole = absolute
		case entry.IsDir(), isReported, choice == shellparse.Pass, choice == shellparse.Prune:
		case s.restricts(name) && gitLists(ctx, folder, absolute, filter.Git):
			hits = append(hits, s.outermost(top, name))
		case filter.ReadsLinks && entry.Type()&fs.ModeSymlink != 0 && s.restricts(s.root.resolve(name)) && gitLists(ctx, folder, absolute, filter.Git):
			hits = append(hits, hit{name: name})
		}
		if len(hits) == maxReported {
			return fs.SkipAll
		}
		return nil
	})
	return hits, complete
}

// outermost returns a file, or the highest folder below top that holds it and is restricted as a whole.
func (s sweep) outermost(top, name string) hit {
	found := hit{name: name}
	for dir := filepath.Dir(name); dir != top && dir != filepath.Dir(dir) && s.restricts(dir); dir = filepath.Dir(dir) {
		found = hit{dir, true}
	}
	return found
}

// gitLists reports whether `git ls-files` lists a file with these options. It is true
// without options, and if Git cannot tell.
func gitLists(ctx context.Context, folder, file string, options []string) bool {
	if options == nil {
		return true
	}
	if folder == file {
		folder = filepath.Dir(file)
	}
	// These settings keep the repository's configuration from running a program.
	safely := []string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--literal-pathspecs", "ls-files"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safely, options, []string{"--", file})...)
	cmd.Dir = folder
	cmd.Env = append(proc.ModelEnviron(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	output, err := cmd.Output()
	return err != nil || len(output) > 0
}

// describeHits names the hits, and says how a command can do without them.
func describeHits(u use, hits []hit) (names, advice string) {
	var listed, arguments []string
	for _, h := range hits {
		listed = append(listed, filepath.ToSlash(h.name))
		if u.filter == nil || u.filter.SkipFile == "" {
			continue
		}
		format := u.filter.SkipFile
		if h.isFolder {
			format = u.filter.SkipFolder
		}
		quoted, _ := syntax.Quote(filepath.Base(h.name), syntax.LangBash) // a file's name has no NUL
		if argument := fmt.Sprintf(format, quoted); !slices.Contains(arguments, argument) {
			arguments = append(arguments, argument)
		}
	}
	advice = "name only the files or folders that you need"
	if arguments != nil {
		advice += ", or run it again with these arguments, placed before any action or pipe: " + strings.Join(arguments, " ")
	}
	return strings.Join(listed, ", "), advice
}

// checkFolder returns an error if a command that goes through a folder would reach a protected file.
func (g *gate) checkFolder(u use) error {
	hits, _ := sweep{
		root: g.root, use: u,
		restricts: func(name string) bool {
			return g.offLimits(u.access, name) != "" || g.rules(u.access, name).verdict == deny
		},
		skips: func(name string) bool {
			// Another repository may be deleted, and Git's commands leave their own alone.
			isOwn := name == ".git" && u.access == writes && (u.filter == nil || u.filter.Git == nil)
			return filepath.Base(name) == ".git" && !isOwn || isDependencyFolder(g.absolute(name))
		},
	}.run(g.ctx)
	if hits == nil {
		return g.ctx.Err()
	}
	verb := "read"
	if u.access == writes {
		verb = "change"
	}
	names, advice := describeHits(u, hits)
	return fault.New(synth.ErrRejected, "tools", "", "the command was not run, since it would %s files that are off limits (%s); %s", verb, names, advice)
}
