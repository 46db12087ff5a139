package shellparse

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// This file tells which files of a folder a search, an archiver or Git goes through.

// A Choice is what a command does with one entry below a folder.
type Choice int

// The choices.
const (
	// Take uses a file, or enters a folder.
	Take Choice = iota
	// Pass leaves a file alone, but still enters a folder.
	Pass
	// Prune leaves out a file, or a folder with all that it holds.
	Prune
	// TakeAll uses a file, or all that a folder holds.
	TakeAll
)

// A Filter describes a command that uses only some of the files below a folder.
type Filter struct {
	// Choose is given a path from that folder, with slashes. Nil takes everything.
	Choose func(name string, isFolder bool) Choice
	// Git, if set, holds the options with which `git ls-files` lists the files that the command uses.
	Git []string
	// ReadsLinks is set if the command reads the file that a link leads to.
	ReadsLinks bool
	// SkipFile and SkipFolder are formats for the arguments that leave out a name. They may be empty.
	SkipFile, SkipFolder string
}

// An option is a flag with its value, which is empty if it takes none.
type option struct {
	name  string
	value word
}

// parseOptions separates options from operands. Valued lists the options that take a value.
func parseOptions(arguments []word, valued ...string) (options []option, operands []word) {
	for i := 0; i < len(arguments); i++ {
		argument := arguments[i]
		switch {
		case argument.text == "--":
			return options, append(operands, arguments[i+1:]...)
		case len(argument.text) < 2 || argument.text[0] != '-':
			operands = append(operands, argument)
			continue
		}
		given := splitFlags(argument, valued)
		last := &given[len(given)-1]
		if slices.Contains(valued, last.name) && last.value.text == "" && !strings.HasSuffix(argument.text, "=") && i+1 < len(arguments) {
			i++
			last.value = arguments[i]
		}
		options = append(options, given...)
	}
	return options, operands
}

// splitFlags returns the options in one argument, such as --include=x or -rnA3.
func splitFlags(argument word, valued []string) []option {
	if strings.HasPrefix(argument.text, "--") {
		name, value, _ := strings.Cut(argument.text, "=")
		_, glob, _ := strings.Cut(argument.glob, "=")
		return []option{{name, word{value, glob}}}
	}
	var options []option
	for i := 1; i < len(argument.text); i++ {
		name := "-" + argument.text[i:i+1]
		if slices.Contains(valued, name) {
			return append(options, option{name, word{text: argument.text[i+1:]}})
		}
		options = append(options, option{name: name})
	}
	return options
}

func valuesOf(options []option, names ...string) []word {
	var values []word
	for _, o := range options {
		if slices.Contains(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

func has(options []option, names ...string) bool { return len(valuesOf(options, names...)) > 0 }

// isUnknown reports whether only the running shell can know a word.
func (w word) isUnknown() bool { return w.glob == "" && strings.Contains(w.text, Unknown) }

// matches reports whether a word, as a pattern, is known to match a name.
func (w word) matches(name string) bool {
	if w.glob != "" {
		return doublestar.MatchUnvalidated(w.glob, name)
	}
	matched, _ := path.Match(strings.ReplaceAll(w.text, "[!", "[^"), name) // a malformed pattern matches nothing
	return matched
}

// excluding returns a Choose that leaves out the files and folders that a pattern names.
func excluding(patterns []word) func(string, bool) Choice {
	return func(name string, _ bool) Choice {
		if slices.ContainsFunc(patterns, func(p word) bool { return p.matches(path.Base(name)) || p.matches("./"+name) }) {
			return Prune
		}
		return Take
	}
}

// archiverFilter returns the filter of a program that has the option --exclude, or nil.
func archiverFilter(program string, arguments []word) *Filter {
	if !slices.Contains([]string{"tar", "rsync", "diff"}, program) {
		return nil
	}
	options, _ := parseOptions(arguments, "--exclude")
	return &Filter{Choose: excluding(valuesOf(options, "--exclude")), SkipFile: "--exclude=%s", SkipFolder: "--exclude=%s"}
}

var (
	grepValued = []string{
		"-e", "-f", "-m", "-A", "-B", "-C", "-d", "--regexp", "--file", "--max-count", "--include", "--exclude", "--exclude-dir", "--directories",
	}
	ripgrepValued = []string{"-e", "-f", "-m", "-A", "-B", "-C", "-g", "-t", "-T", "-r", "--regexp", "--file", "--glob", "--type", "--type-not"}
	// unignored has `git ls-files` list every file that is not ignored.
	unignored = []string{"--cached", "--others", "--exclude-standard"}
)

// search records the files of grep or a program like it, whose first operand is a pattern.
func (c *collector) search(program string, arguments []word) {
	isGrep := strings.HasSuffix(program, "grep")
	valued := ripgrepValued
	if isGrep {
		valued = grepValued
	}
	options, files := parseOptions(arguments, valued...)
	if has(options, "--files") {
		return // it only lists names
	}
	if !has(options, "-e", "-f", "--regexp", "--file") && len(files) > 0 && files[0].glob == "" {
		files = files[1:]
	}
	for _, patterns := range valuesOf(options, "-f", "--file") {
		c.addOperand(Opens, patterns, false)
	}
	deep := !isGrep || has(options, "-r", "-R", "--recursive", "--dereference-recursive", "-d", "--directories")
	if len(files) == 0 && deep && (isGrep || !c.hasInput) {
		files = []word{{text: "."}}
	}
	filter := grepFilter(options)
	if !isGrep {
		filter = ripgrepFilter(options)
	}
	filter.ReadsLinks = has(options, "-R", "--dereference-recursive", "--follow") || !isGrep && has(options, "-L")
	for _, file := range files {
		c.addFiltered(Opens, file, deep, filter)
	}
}

// grepFilter follows GNU grep: the last --include or --exclude that matches decides, and
// if none does, a file is searched unless the first is an --include.
func grepFilter(options []option) *Filter {
	folders := excluding(valuesOf(options, "--exclude-dir"))
	rules := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.name != "--include" && o.name != "--exclude" })
	choose := func(name string, isFolder bool) Choice {
		if isFolder {
			return folders(path.Base(name), true)
		}
		included := len(rules) == 0 || rules[0].name == "--exclude"
		for _, rule := range rules {
			if rule.value.matches(path.Base(name)) || rule.name == "--include" && rule.value.isUnknown() {
				included = rule.name == "--include"
			}
		}
		if included {
			return Take
		}
		return Prune
	}
	return &Filter{Choose: choose, SkipFile: "--exclude=%s", SkipFolder: "--exclude-dir=%s"}
}

// ripgrepFilter leaves out hidden and ignored files, unless an option or a glob asks for them.
func ripgrepFilter(options []option) *Filter {
	var wanted, unwanted []word
	for _, glob := range valuesOf(options, "-g", "--glob") {
		if pattern, negated := strings.CutPrefix(glob.text, "!"); negated {
			unwanted = append(unwanted, word{text: pattern})
		} else {
			wanted = append(wanted, glob)
		}
	}
	unrestricted := len(valuesOf(options, "-u", "--unrestricted"))
	showsHidden := unrestricted > 1 || has(options, "--hidden", "-.")
	filter := &Filter{SkipFile: "-g !%s", SkipFolder: "-g !%s"}
	if unrestricted == 0 && wanted == nil && !has(options, "--no-ignore", "--no-ignore-vcs") {
		filter.Git = unignored
	}
	excluded := excluding(unwanted)
	filter.Choose = func(name string, isFolder bool) Choice {
		base := path.Base(name)
		isWanted := slices.ContainsFunc(wanted, func(glob word) bool {
			return glob.isUnknown() || glob.matches(base) || doublestar.MatchUnvalidated(path.Base(glob.text), base)
		})
		switch {
		case excluded(name, isFolder) == Prune:
			return Prune
		case isWanted:
			return Take
		case base[0] == '.' && !showsHidden, wanted != nil && !isFolder:
			return Prune
		}
		return Take
	}
	return filter
}

// git records the files of the subcommands that go through the working tree, and
// reports whether the command is one of them.
func (c *collector) git(arguments []word) bool {
	folder := "."
	for len(arguments) > 1 && strings.HasPrefix(arguments[0].text, "-") {
		switch arguments[0].text {
		case "-C":
			folder = arguments[1].text
			arguments = arguments[1:]
		case "-c":
			arguments = arguments[1:]
		}
		arguments = arguments[1:]
	}
	if len(arguments) == 0 {
		return false
	}
	options, paths := parseOptions(arguments[1:], "-e", "--exclude", "-m", "-A", "-B", "-C")
	kind := Changes
	filter := &Filter{Git: []string{"--others", "--exclude-standard"}}
	switch arguments[0].text {
	case "clean":
		if has(options, "-n", "--dry-run") {
			return true
		}
		filter.SkipFile, filter.SkipFolder = "-e %s", "-e %s"
		filter.Choose = excluding(valuesOf(options, "-e", "--exclude"))
		if has(options, "-X") {
			filter = &Filter{Git: []string{"--others", "--ignored", "--exclude-standard"}} // here -e adds files
		} else if has(options, "-x") {
			filter.Git = []string{"--others"}
		}
	case "stash":
		if has(options, "-a", "--all") {
			filter.Git = []string{"--others"}
		} else if !has(options, "-u", "--include-untracked") {
			return false
		}
		paths = slices.DeleteFunc(paths, func(w word) bool { return w.text == "push" || w.text == "save" })
	case "grep":
		kind = Opens
		filter.Git = []string{"--cached"}
		if has(options, "--no-index", "--untracked") {
			filter.Git = nil
		}
		if !has(options, "-e") && len(paths) > 0 {
			paths = paths[1:]
		}
	case "ls-files":
		kind = listed
		filter.Git = []string{"--cached"}
		if has(options, "-o", "--others") {
			filter.Git = nil
		}
	default:
		return false
	}
	c.pathspecs(kind, folder, paths, filter)
	return true
}

// pathspecs records the paths of a Git command. Git matches a pattern at any depth.
func (c *collector) pathspecs(kind Kind, folder string, paths []word, filter *Filter) {
	if len(paths) == 0 {
		paths = []word{{text: "."}}
	}
	for _, spec := range paths {
		if !strings.ContainsAny(spec.text, "*?"+Unknown) {
			c.addFiltered(kind, word{text: path.Join(folder, spec.text)}, true, filter)
			continue
		}
		matching := *filter
		pattern := word{text: path.Base(spec.text)}
		if spec.glob != "" {
			pattern.text = path.Base(spec.glob)
		}
		matching.Choose = func(name string, isFolder bool) Choice {
			switch {
			case filter.Choose != nil && filter.Choose(name, isFolder) == Prune:
				return Prune
			case spec.isUnknown() || pattern.matches(path.Base(name)):
				return TakeAll
			}
			return Pass
		}
		c.addFiltered(kind, word{text: folder}, true, &matching)
	}
}
