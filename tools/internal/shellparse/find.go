package shellparse

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file evaluates the expression of a find command, to tell which files it acts on.

// A findEntry is a file that an expression is evaluated for, and what happens to it.
type findEntry struct {
	path          string
	isFolder      bool
	acted, pruned bool
}

// An outcome is the value of a test, which may be unknown: then it can be either.
type outcome struct{ canHold, canFail bool }

func known(holds bool) outcome { return outcome{holds, !holds} }

// A findTest is a part of an expression. Certain is set if it is sure to be evaluated.
type findTest func(e *findEntry, certain bool) outcome

func unknownTest(*findEntry, bool) outcome { return outcome{true, true} }

func actionTest(e *findEntry, _ bool) outcome {
	e.acted = true
	return outcome{true, true}
}

func not(test findTest) findTest {
	return func(e *findEntry, certain bool) outcome {
		o := test(e, certain)
		return outcome{o.canFail, o.canHold}
	}
}

func and(left, right findTest) findTest {
	return func(e *findEntry, certain bool) outcome {
		first := left(e, certain)
		if !first.canHold {
			return first
		}
		second := right(e, certain && !first.canFail)
		return outcome{second.canHold, first.canFail || second.canFail}
	}
}

// maxFindWords bounds the expression that is evaluated. A longer one is taken to choose every file.
const maxFindWords = 500

type findParser struct {
	c        *collector
	words    []word
	maxDepth int
	// hasAction is set if the expression acts by itself, and so prints nothing unasked.
	hasAction bool
	// depthFirst is set if -prune has no effect.
	depthFirst bool
}

// find records the folders of a find command, once for each thing that it does with their files.
func (c *collector) find(arguments []word) {
	for len(arguments) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, arguments[0].text) {
		arguments = arguments[1:]
	}
	end := slices.IndexFunc(arguments, func(w word) bool { return strings.HasPrefix(w.text, "-") || w.text == "(" || w.text == "!" })
	if end < 0 {
		end = len(arguments)
	}
	starts := arguments[:end]
	if len(starts) == 0 {
		starts = []word{{text: "."}}
	}
	outer := c.indirect
	c.indirect = nil
	p := &findParser{c: c, words: arguments[end:], maxDepth: -1}
	test := p.alternatives()
	if !p.hasAction {
		test = and(test, actionTest)
	}
	if len(p.words) > 0 || len(arguments) > maxFindWords {
		test = actionTest
	}
	own := c.indirect
	c.indirect = outer
	for _, start := range starts {
		if operand, ok := partOf(listed, start, true, p.filter(test, start.text)); ok {
			c.record(operand)
			c.addIndirect(operand, own)
		}
	}
}

func (p *findParser) filter(test findTest, start string) *Filter {
	choose := func(name string, isFolder bool) Choice {
		if p.maxDepth >= 0 && strings.Count(name, "/") >= p.maxDepth {
			return Prune
		}
		entry := findEntry{path: strings.TrimSuffix(start, "/") + "/" + name, isFolder: isFolder}
		test(&entry, true)
		switch {
		case entry.acted:
			return TakeAll
		case entry.pruned && !p.depthFirst:
			return Prune
		}
		return Pass
	}
	return &Filter{Choose: choose, SkipFile: "! -name %s", SkipFolder: "! -path '*/'%s'/*'"}
}

func (p *findParser) next() word {
	if len(p.words) == 0 {
		return word{}
	}
	first := p.words[0]
	p.words = p.words[1:]
	return first
}

func (p *findParser) at(texts ...string) bool {
	return len(p.words) > 0 && slices.Contains(texts, p.words[0].text)
}

func (p *findParser) alternatives() findTest {
	test := p.sequence()
	for p.at("-o", "-or") {
		p.next()
		test = not(and(not(test), not(p.sequence())))
	}
	return test
}

func (p *findParser) sequence() findTest {
	test := func(*findEntry, bool) outcome { return known(true) }
	for len(p.words) > 0 && !p.at("-o", "-or", ")") {
		test = and(test, p.primary())
	}
	return test
}

func (p *findParser) primary() findTest {
	switch name := p.next().text; name {
	case "!", "-not":
		return not(p.primary())
	case "(":
		test := p.alternatives()
		p.next()
		return test
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		return nameTest(name, p.next())
	case "-type":
		kind := p.next().text
		if kind != "f" && kind != "d" {
			return unknownTest
		}
		return func(e *findEntry, _ bool) outcome { return known(e.isFolder == (kind == "d")) }
	case "-prune":
		return func(e *findEntry, certain bool) outcome {
			e.pruned = e.pruned || certain
			return known(true)
		}
	case "-maxdepth":
		if depth, err := strconv.Atoi(p.next().text); err == nil {
			p.maxDepth = depth
		}
	case "-depth":
		p.depthFirst = true
	case "-a", "-and":
	case "-delete":
		p.depthFirst = true
		p.c.indirect = append(p.c.indirect, Part{Kind: Changes})
		return p.action()
	case "-exec", "-execdir", "-ok", "-okdir":
		p.command()
		return p.action()
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		p.c.addOperand(Changes, p.next(), false)
		return p.action()
	case "-print", "-print0", "-printf", "-ls":
		return p.action()
	default:
		p.skipValues()
		return unknownTest
	}
	return func(*findEntry, bool) outcome { return known(true) }
}

func (p *findParser) action() findTest {
	p.hasAction = true
	p.skipValues()
	return actionTest
}

// skipValues passes over the values of a test that is not evaluated, such as the +7 or -7 of -mtime.
func (p *findParser) skipValues() {
	for len(p.words) > 0 && !p.at("(", ")", "!") {
		text := p.words[0].text
		if len(text) > 1 && text[0] == '-' && text[1] >= 'a' {
			return
		}
		p.next()
	}
}

// command records the operands of the command after -exec.
func (p *findParser) command() {
	var words []word
	for len(p.words) > 0 && !p.at(";", "+") {
		argument := p.next()
		if strings.Contains(argument.text, "{}") {
			argument = word{text: Unknown}
		}
		words = append(words, argument)
	}
	p.next()
	if len(words) > 0 {
		p.c.operands(words)
		p.c.interpreted(textsOf(words))
	}
}

func nameTest(test string, pattern word) findTest {
	if pattern.isUnknown() {
		return unknownTest
	}
	// In find's patterns a * also matches a slash.
	normalize := func(text string) string {
		if strings.HasPrefix(test, "-i") {
			text = strings.ToLower(text)
		}
		return strings.ReplaceAll(text, "/", "\x01")
	}
	pattern = word{normalize(pattern.text), normalize(pattern.glob)}
	return func(e *findEntry, _ bool) outcome {
		if test == "-name" || test == "-iname" {
			return known(pattern.matches(normalize(path.Base(e.path))))
		}
		return known(pattern.matches(normalize(e.path)))
	}
}
