// Package dotenv reads .env files, and knows what one may set before the user trusts its folder.
//
// The parser is our own because the libraries drop a $WORD that names no variable, which
// silently changes passwords.
package dotenv

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A Rank says how a variable from outside the file stands to one that the file sets.
type Rank int

// The ranks.
const (
	Unset Rank = iota
	// Earlier is the rank of a variable from another file. This file's wins.
	Earlier
	// Exported is the rank of a variable that the process was started with. It wins.
	Exported
)

var (
	assignment = regexp.MustCompile(`^(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*[=:]`)
	reference  = regexp.MustCompile(`^\$(?:\{(\w+)(?:(:?-)([^}]*))?\}|([A-Za-z]\w*))`)
	// commentOrString finds a comment, and the strings in a value such as JSON, in which # begins none.
	commentOrString = regexp.MustCompile(`[ \t]#|"(?:[^"\\]|\\.)*"|[\[{,:=][ \t]*'[^']*'`)
	escapes         = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', '"': '"', '\\': '\\', '$': '$'}
)

type parser struct {
	values  map[string]string
	outside func(name string) (string, Rank)
}

// Parse returns the variables that a file sets. Outside looks up those that it refers to.
// An error gives the line, and quotes no value.
func Parse(text string, outside func(name string) (string, Rank)) (map[string]string, error) {
	p := parser{values: map[string]string{}, outside: outside}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		after, err := p.statement(rest)
		if err != nil {
			before := strings.TrimSuffix(strings.TrimRightFunc(text, isSpace), rest)
			return nil, fmt.Errorf("line %d: %w", strings.Count(before, "\n")+1, err)
		}
		rest = after
	}
	return p.values, nil
}

func isSpace(r rune) bool { return strings.TrimSpace(string(r)) == "" }

// statement reads the comment or assignment with which text begins, and returns what follows it.
func (p parser) statement(text string) (rest string, err error) {
	line, rest, _ := strings.Cut(text, "\n")
	if line[0] == '#' {
		return rest, nil
	}
	match := assignment.FindStringSubmatch(line)
	if match == nil {
		return "", errors.New("it is not NAME=value")
	}
	name := match[1]
	value := strings.TrimLeft(text[len(match[0]):], " \t")
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		p.values[name], rest, err = p.quoted(value)
		return rest, err
	}
	value = withoutComment(line[len(match[0]):])
	p.values[name], err = p.expand(strings.TrimSpace(value), false)
	return rest, err
}

func withoutComment(value string) string {
	for _, span := range commentOrString.FindAllStringIndex(value, -1) {
		if value[span[1]-1] == '#' {
			return value[:span[0]]
		}
	}
	return value
}

// quoted reads the value with whose opening quote text begins. It may span lines.
func (p parser) quoted(text string) (value, rest string, err error) {
	quote := text[0]
	end := 1
	for ; end < len(text) && text[end] != quote; end++ {
		if text[end] == '\\' && quote == '"' {
			end++
		}
	}
	if end >= len(text) {
		return "", "", errors.New("its quote is not closed")
	}
	after, rest, _ := strings.Cut(text[end+1:], "\n")
	if after = strings.TrimSpace(after); after != "" && after[0] != '#' {
		return "", "", errors.New("text follows its closing quote")
	}
	if quote == '\'' {
		return text[1:end], rest, nil
	}
	value, err = p.expand(text[1:end], true)
	return value, rest, err
}

// expand replaces the references in a value, and \$ or, in double quotes, all escapes.
func (p parser) expand(text string, quoted bool) (string, error) {
	var value strings.Builder
	for text != "" {
		switch {
		case text[0] == '\\' && len(text) > 1 && (text[1] == '$' || quoted && escapes[text[1]] != 0):
			value.WriteByte(escapes[text[1]])
			text = text[2:]
		case text[0] == '$':
			replacement, length, err := p.reference(text)
			if err != nil {
				return "", err
			}
			value.WriteString(replacement)
			text = text[length:]
		default:
			value.WriteByte(text[0])
			text = text[1:]
		}
	}
	return value.String(), nil
}

// reference returns what stands for the first length bytes of a text that begins with $.
func (p parser) reference(text string) (replacement string, length int, err error) {
	match := reference.FindStringSubmatch(text)
	switch {
	case match == nil && strings.HasPrefix(text, "${"), match != nil && strings.Contains(match[3], "${"):
		return "", 0, errors.New("it has a ${ that is neither ${NAME} nor ${NAME:-default}")
	case strings.HasPrefix(text, "$$"):
		return "$$", 2, nil
	case match == nil:
		return "$", 1, nil
	}
	whole, braced, operator, fallback, bare := match[0], match[1], match[2], match[3], match[4]
	value, set := p.lookup(braced + bare)
	switch {
	case operator == ":-" && value == "", operator == "-" && !set:
		value = fallback
	case !set && bare != "":
		value = whole // as in a password
	case !set:
		return "", 0, fmt.Errorf("the variable %s is not set, in the environment or on an earlier line", braced)
	}
	return value, len(whole), nil
}

func (p parser) lookup(name string) (string, bool) {
	value, rank := p.outside(name)
	if own, set := p.values[name]; set && rank != Exported {
		return own, true
	}
	return value, rank != Unset
}
