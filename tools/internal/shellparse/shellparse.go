// Package shellparse lists everything that a shell line would do, so that each
// part can be judged alone.
package shellparse

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a part's text for what only the running shell can know,
// such as the value of a variable or the matches of a glob.
const Unknown = "\x00"

const (
	maxLine    = 256 << 10
	maxNesting = 8
	// maxWrapped bounds the search for a command among a wrapper's arguments.
	maxWrapped = 32
)

// Kind says what a [Part] does.
type Kind int

// The kinds of part.
const (
	// Command is a command with its unquoted arguments, or an assignment.
	Command Kind = iota
	// Wrapped is what a command such as env or xargs may run.
	Wrapped
	// Reads and Writes are redirections, and the text is a path.
	Reads
	Writes
	// Opens and Changes are arguments that may be files which the command reads or changes.
	Opens
	Changes
	// Enters is the argument of a cd.
	Enters
	// Address is an argument that is a URL.
	Address
)

// A Part is one thing that a line does.
type Part struct {
	Kind Kind
	Text string
	// Glob is set if Text is a pattern that the shell expands.
	Glob bool
	// Deep is set if the command goes through everything in a folder that Text names.
	Deep bool
	// Filter, if set, says which files below that folder it uses.
	Filter *Filter
}

var (
	shells   = []string{"sh", "bash", "dash", "zsh", "ksh", "ash"}
	wrappers = []string{
		"builtin", "busybox", "chroot", "command", "doas", "env", "exec", "find", "flock", "ionice", "nice",
		"nohup", "setsid", "stdbuf", "strace", "sudo", "time", "timeout", "watch", "xargs",
	}
)

// Parse returns the parts of line, read as Bash.
func Parse(line string) ([]Part, error) {
	if len(line) > maxLine {
		return nil, errors.New("the line is longer than 256 KB")
	}
	if strings.Contains(line, Unknown) {
		return nil, errors.New("the line holds a NUL byte")
	}
	var c collector
	err := c.script(line)
	for _, listing := range c.listings {
		c.addIndirect(listing, c.indirect)
	}
	return c.parts, err
}

type collector struct {
	parts []Part
	// depth counts the scripts around a command, and operandDepth the commands such as xargs.
	depth, operandDepth int
	// listings are the files whose names a command passes on, and indirect is what
	// commands do with operands that only the running shell knows.
	listings, indirect []Part
	place
}

// A place describes the surroundings of the command that is being visited.
type place struct {
	// isCaptured is set if its output goes to another command, and hasInput if its input is a pipe.
	isCaptured, hasInput bool
	// capturedUntil is the offset at which the pipe or substitution around it ends.
	capturedUntil uint
	// piped holds the commands that follow a pipe.
	piped map[syntax.Command]bool
}

func (c *collector) add(kind Kind, text string) {
	c.parts = append(c.parts, Part{Kind: kind, Text: text})
}

// opaque records something that may run any command.
func (c *collector) opaque() { c.add(Command, Unknown) }

func (c *collector) script(source string) error {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(source), "")
	if err != nil {
		return err
	}
	// The parser takes a carriage return for a space, and shells do not.
	if strings.Contains(source, "\r") {
		c.opaque()
	}
	outer := c.place
	c.place = place{piped: map[syntax.Command]bool{}}
	if outer.isCaptured {
		c.capturedUntil = uint(len(source))
	}
	syntax.Walk(file, c.visit)
	c.place = outer
	return nil
}

func (c *collector) nested(source string) {
	c.depth++
	if c.depth > maxNesting || strings.Contains(source, Unknown) || c.script(source) != nil {
		c.opaque()
	}
	c.depth--
}

func (c *collector) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.CallExpr:
		c.isCaptured = n.Pos().Offset() < c.capturedUntil
		c.hasInput = c.piped[n]
		if len(n.Args) > 0 {
			c.command(n.Args)
		}
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe || n.Op == syntax.PipeAll {
			c.capturedUntil = max(c.capturedUntil, n.OpPos.Offset())
			c.piped[n.Y.Cmd] = true
		}
	case *syntax.CmdSubst, *syntax.ProcSubst:
		c.capturedUntil = max(c.capturedUntil, n.End().Offset())
	case *syntax.Assign:
		if n.Name == nil || n.Index != nil || n.Array != nil {
			c.opaque()
		} else {
			c.add(Command, n.Name.Value+"="+unquote(n.Value))
		}
	case *syntax.WordIter:
		c.add(Command, n.Name.Value+"="+Unknown)
		c.isCaptured = true
		for _, item := range wordsOf(n.Items) {
			c.addOperand(listed, item, false)
		}
	case *syntax.DeclClause:
		c.add(Command, n.Variant.Value+" "+Unknown)
	case *syntax.Stmt:
		for _, r := range n.Redirs {
			c.redirect(r, n)
		}
	case *syntax.ParamExp:
		if evaluates(n) {
			c.opaque()
		}
	case *syntax.SglQuoted:
		// A plain sh ends this quote earlier than Bash does.
		if n.Dollar && strings.Contains(n.Value, `\'`) {
			c.opaque()
		}
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.TestClause,
		*syntax.CoprocClause, *syntax.ExtGlob:
		// Arithmetic runs substitutions that it finds in the values of variables.
		c.opaque()
	}
	return true
}

// evaluates reports whether an expansion assigns, or treats a value as code.
func evaluates(p *syntax.ParamExp) bool {
	if p.Excl || p.Index != nil || p.Slice != nil {
		return true
	}
	return p.Exp != nil &&
		(p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull || p.Exp.Op == syntax.OtherParamOps)
}

func wordsOf(args []*syntax.Word) []word {
	words := make([]word, len(args))
	for i, arg := range args {
		words[i].text = unquote(arg)
		if strings.Contains(words[i].text, Unknown) {
			words[i].glob = globOf(arg.Parts, false)
		}
	}
	return words
}

func (c *collector) command(args []*syntax.Word) {
	arguments := wordsOf(args)
	words := textsOf(arguments)
	c.add(Command, strings.Join(words, " "))
	c.operands(arguments)
	c.interpreted(words)
	if !slices.Contains(wrappers, path.Base(words[0])) {
		return
	}
	// Each wrapper has its own options, so any argument may start the command.
	for i := 1; i < len(words); i++ {
		if i > maxWrapped {
			c.add(Wrapped, Unknown)
			return
		}
		c.add(Wrapped, strings.Join(words[i:], " "))
		c.interpreted(words[i:])
		if isKnownProgram(words[i]) && path.Base(words[0]) != "find" { // find has recorded its command
			c.operands(arguments[i:])
		}
	}
}

// interpreted looks into commands whose arguments are shell code.
func (c *collector) interpreted(words []string) {
	name, args := path.Base(words[0]), words[1:]
	switch {
	case name == "eval":
		c.nested(strings.Join(args, " "))
	case name == "trap" || name == "alias":
		c.opaque()
	case slices.Contains(shells, name):
		operand := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		switch {
		case operand == 0 && !strings.Contains(args[0], Unknown): // a script file
		case operand == 1 && strings.HasSuffix(args[0], "c") && !strings.ContainsAny(args[0][1:], "-oO"):
			c.nested(args[1])
		default:
			c.opaque()
		}
	}
}

func (c *collector) redirect(r *syntax.Redirect, stmt *syntax.Stmt) {
	target := unquote(r.Word)
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		c.opaque()
	}
	kind := Writes
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return
	case syntax.DplIn, syntax.DplOut:
		if strings.Trim(target, "0123456789-") == "" {
			return
		}
	case syntax.RdrIn:
		kind = Reads
	case syntax.RdrInOut:
		c.add(Reads, target)
	case syntax.RdrAll, syntax.AppAll:
		// To a plain sh, words after &> are another command.
		if stmt.Cmd != nil && stmt.Cmd.End().After(r.Pos()) {
			c.opaque()
		}
	default:
	}
	if !slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, target) {
		c.add(kind, target)
	}
}

// unquote returns a word as the command will receive it.
func unquote(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range word.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if !writeBare(&text, p.Value, len(word.Parts) == 1) {
				return text.String() + Unknown
			}
		case *syntax.SglQuoted:
			if p.Dollar {
				text.WriteString(Unknown)
			} else {
				text.WriteString(p.Value)
			}
		case *syntax.DblQuoted:
			for _, inner := range p.Parts {
				if lit, ok := inner.(*syntax.Lit); ok {
					text.WriteString(quotedEscapes.Replace(lit.Value))
				} else {
					text.WriteString(Unknown)
				}
			}
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

var quotedEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`", "\\\n", "")

// writeBare writes unquoted text, and returns false where a glob or braces begin.
func writeBare(text *strings.Builder, bare string, wholeWord bool) bool {
	if wholeWord && (bare == "[" || bare == "{}") {
		text.WriteString(bare)
		return true
	}
	for i := 0; i < len(bare); i++ {
		switch b := bare[i]; {
		case b == '\\' && i+1 < len(bare):
			i++
			text.WriteByte(bare[i])
		case b == '*' || b == '?' || b == '[' || b == '{':
			return false
		default:
			text.WriteByte(b)
		}
	}
	return true
}
