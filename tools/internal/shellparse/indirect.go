package shellparse

import (
	"path"
	"slices"
	"strings"
)

// This file follows the names that one command prints to the command that uses them,
// as in `find . | xargs cat`, `rm $(ls)` and `for f in *; do cat "$f"; done`.

// listed is the kind of an operand whose files a command only names. No such part is returned.
const listed Kind = -1

// record keeps a part. A listing matters only if its output goes to another command.
func (c *collector) record(part Part) {
	switch {
	case part.Kind != listed:
		c.parts = append(c.parts, part)
	case c.isCaptured:
		c.listings = append(c.listings, part)
	}
}

// addIndirect records the uses that commands make of the files of a listing.
func (c *collector) addIndirect(listing Part, uses []Part) {
	for _, use := range uses {
		part := listing
		part.Kind = use.Kind
		if listing.Filter != nil && !use.Deep {
			part.Filter = withoutWholeFolders(*listing.Filter)
			part.Filter.ReadsLinks = use.Kind == Opens
		}
		part.Deep = listing.Deep || use.Deep
		c.parts = append(c.parts, part)
	}
}

// withoutWholeFolders returns the filter for a command that does not enter the folders that it is given.
func withoutWholeFolders(filter Filter) *Filter {
	if choose := filter.Choose; choose != nil {
		filter.Choose = func(name string, isFolder bool) Choice {
			choice := choose(name, isFolder)
			if choice == TakeAll {
				return Take
			}
			return choice
		}
	}
	return &filter
}

// list records the names that ls prints.
func (c *collector) list(arguments []word) {
	options, folders := parseOptions(arguments)
	if has(options, "-l") {
		return // its lines are not names
	}
	if len(folders) == 0 {
		folders = []word{{text: "."}}
	}
	filter := &Filter{Choose: func(name string, _ bool) Choice {
		isHidden := path.Base(name)[0] == '.' && !has(options, "-a", "-A", "--all", "--almost-all")
		if isHidden || strings.Contains(name, "/") && !has(options, "-R", "--recursive") {
			return Prune
		}
		return TakeAll
	}}
	for _, folder := range folders {
		c.addFiltered(listed, folder, true, filter)
	}
}

// xargs records what the command of xargs does with the names that it is given.
func (c *collector) xargs(arguments []word) {
	placeholder := "{}"
	for len(arguments) > 1 && strings.HasPrefix(arguments[0].text, "-") {
		flag := arguments[0].text
		arguments = arguments[1:]
		if slices.Contains([]string{"-I", "-n", "-P", "-L", "-d", "-s", "-E", "-a"}, flag) {
			if flag == "-I" {
				placeholder = arguments[0].text
			}
			arguments = arguments[1:]
		}
	}
	if len(arguments) == 0 || strings.HasPrefix(arguments[0].text, "-") {
		return
	}
	words := slices.Clone(arguments)
	if i := slices.IndexFunc(words[1:], func(w word) bool { return w.text == placeholder }); i >= 0 {
		words[1+i] = word{text: Unknown}
	} else {
		words = append(words, word{text: Unknown})
	}
	c.operands(words)
}

func textsOf(words []word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return texts
}
