package shellparse

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file tells which arguments of a command may be files or addresses. It knows the
// common programs, and takes any other to read each of its arguments.

var (
	// nonReaders show the content of none of their arguments.
	nonReaders = []string{"echo", "printf", "ls", "stat", "test", "[", "basename", "dirname", "realpath", "which", "du"}
	// changers change every file that they are given, and copiers only the last.
	changers    = []string{"rm", "rmdir", "unlink", "shred", "mv", "tee", "touch", "truncate", "chmod", "chown", "chgrp", "mkdir", "patch"}
	copiers     = []string{"cp", "install", "ln", "rsync", "scp"}
	gitChangers = []string{"rm", "mv", "checkout", "restore"}
	// inPlaceEditors change their files when they have the option -i.
	inPlaceEditors = []string{"sed", "perl"}
	// searchers take a pattern before their files.
	searchers = []string{"grep", "egrep", "fgrep", "rg", "ag", "ack"}
	// alwaysDeep programs go through a folder unasked, and optionallyDeep ones with -r.
	alwaysDeep     = []string{"tar", "mv"}
	optionallyDeep = []string{"cp", "rm", "diff", "zip", "rsync", "scp", "chmod", "chown", "chgrp"}
	// downloaders take an address without a scheme.
	downloaders = []string{"curl", "wget"}
)

// isKnownProgram reports whether a program does more with its arguments than read each one.
func isKnownProgram(name string) bool {
	lists := [][]string{changers, copiers, inPlaceEditors, alwaysDeep, optionallyDeep, searchers, downloaders, {"git", "find", "xargs"}}
	return slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, path.Base(name)) })
}

// A word is an argument. Where text has an unknown part that is only a glob or braces,
// glob is the pattern.
type word struct{ text, glob string }

// operands records the files and addresses among a command's arguments.
func (c *collector) operands(words []word) {
	c.operandDepth++
	defer func() { c.operandDepth-- }()
	if c.operandDepth > maxNesting {
		c.opaque()
		return
	}
	program := path.Base(words[0].text)
	options, files := splitOptions(words[1:])
	switch {
	case program == "ls":
		c.list(words[1:])
		return
	case slices.Contains(nonReaders, program):
		for _, file := range files {
			c.addOperand(listed, file, false)
		}
		return
	case slices.Contains(searchers, program):
		c.search(program, words[1:])
		return
	case program == "find":
		c.find(words[1:])
		return
	case program == "git" && c.git(words[1:]):
		return
	case program == "xargs":
		c.xargs(words[1:])
	case program == "cd" || program == "pushd":
		for _, folder := range files {
			c.addOperand(Enters, folder, false)
		}
		return
	}
	deep := slices.Contains(alwaysDeep, program) ||
		slices.Contains(optionallyDeep, program) && (hasOption(options, "rR", "--recursive") || slices.Contains(copiers, program) && hasOption(options, "a", "--archive"))
	filter := archiverFilter(program, words[1:])
	if filter != nil {
		_, files = parseOptions(words[1:], "--exclude")
	}
	// The folder of `tar -x -C` is only written to.
	if program == "tar" && len(words) > 1 && (hasOption(options, "xt", "--extract") || strings.HasPrefix(words[1].text, "x")) {
		deep = false
	}
	changesAll := slices.Contains(changers, program) ||
		slices.Contains(inPlaceEditors, program) && hasOption(options, "i", "--in-place") ||
		program == "git" && len(files) > 0 && slices.Contains(gitChangers, files[0].text)
	for i, file := range files {
		isDestination := i == len(files)-1 && (program == "mv" || slices.Contains(copiers, program))
		if changesAll || isDestination {
			c.addOperand(Changes, file, deep && !isDestination)
		}
		if !isDestination {
			c.addFiltered(Opens, file, deep, filter)
		}
		if strings.Contains(file.text, "://") || slices.Contains(downloaders, program) {
			c.addAddress(file)
		}
	}
	for _, argument := range words[1:] {
		c.embeddedOperand(argument.text)
	}
}

// splitOptions separates the arguments that begin with a dash from the others.
func splitOptions(arguments []word) (options []string, others []word) {
	for i, argument := range arguments {
		switch {
		case argument.text == "--":
			return options, append(others, arguments[i+1:]...)
		case strings.HasPrefix(argument.text, "-"):
			options = append(options, argument.text)
		default:
			others = append(others, argument)
		}
	}
	return options, others
}

// hasOption reports whether one of the letters is among the short options, or long is given.
func hasOption(options []string, letters, long string) bool {
	return slices.ContainsFunc(options, func(option string) bool {
		if strings.HasPrefix(option, "--") {
			return strings.HasPrefix(option, long)
		}
		return strings.ContainsAny(option, letters)
	})
}

// embeddedOperand records the path in an argument such as --file=x, of=x, @x or HEAD:x.
func (c *collector) embeddedOperand(argument string) {
	name, value, _ := strings.Cut(argument, "=")
	switch {
	case strings.HasPrefix(name, "--exclude"):
	case strings.Contains(value, "://"):
		c.addAddress(word{text: value})
	case name == "of" || name == "--output":
		c.addOperand(Changes, word{text: value}, false)
	case !strings.Contains(argument, "://"):
		if i := strings.LastIndexAny(argument, "=@:"); i >= 0 {
			c.addOperand(Opens, word{text: argument[i+1:]}, false)
		}
	}
}

func (c *collector) addOperand(kind Kind, w word, deep bool) { c.addFiltered(kind, w, deep, nil) }

func (c *collector) addFiltered(kind Kind, w word, deep bool, filter *Filter) {
	if part, ok := partOf(kind, w, deep, filter); ok {
		c.record(part)
		return
	}
	use := Part{Kind: kind, Deep: deep}
	if w.isUnknown() && (kind == Opens || kind == Changes) && !slices.Contains(c.indirect, use) {
		c.indirect = append(c.indirect, use)
	}
}

// partOf returns the part for an operand, unless the operand is empty or unknown.
func partOf(kind Kind, w word, deep bool, filter *Filter) (Part, bool) {
	part := Part{Kind: kind, Text: cmp.Or(w.glob, w.text), Glob: w.glob != "", Deep: deep, Filter: filter}
	return part, w.text != "" && !w.isUnknown()
}

// addAddress records as much of an address as is known, which may end at a "?".
func (c *collector) addAddress(w word) {
	address, _, _ := strings.Cut(w.text, Unknown)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	c.add(Address, address)
}

var globEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// globOf returns a word as a glob, or "" if it holds a substitution or a variable other than HOME and PWD.
func globOf(parts []syntax.WordPart, quoted bool) string {
	var glob strings.Builder
	for _, part := range parts {
		piece := ""
		switch p := part.(type) {
		case *syntax.Lit:
			piece = p.Value
			if quoted {
				piece = globEscapes.Replace(quotedEscapes.Replace(piece))
			}
		case *syntax.SglQuoted:
			piece = globEscapes.Replace(p.Value)
		case *syntax.DblQuoted:
			piece = globOf(p.Parts, true)
		case *syntax.ParamExp:
			if p.Param != nil {
				piece = map[string]string{"HOME": "~", "PWD": "."}[p.Param.Value]
			}
		}
		if piece == "" {
			return ""
		}
		glob.WriteString(piece)
	}
	return glob.String()
}
