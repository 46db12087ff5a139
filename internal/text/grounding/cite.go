package grounding

import (
	"path"
	"slices"
	"strings"
)

const documentTypes = `md|markdown|mdx|txt|text|html?|pdf|docx`

// A Reference is an answer's mention of a document.
type Reference struct {
	File string
	// Page is 0 if none is named.
	Page int
	// Sentence is the sentence that the reference stands in or follows.
	Sentence string
	// Marked is set if it is written as a citation: in brackets, or after words such as "according to".
	Marked bool
}

var reference = pattern(`(?i)(?:(?:page|p\.) ?(\d+) (?:of|in) (?:the )?)?([\pL\d_][\pL\d_./-]*\.(?:` + documentTypes + `))\b` +
	`[*_\x60"”]*(?:(?:,| ?\(|#| on)? ?(?:pages?|pp?\.?)[ =]?(\d+))?`)

var citing = pattern(`(?i)(?:\[[^\]]*|\([^)]*|(?:according to|sources?:|see|per|stated in|described in|page \d+ of)(?: the)? [*_\x60"“]*)$`)

// References returns the documents that an answer names. Known are files whose names may hold spaces.
func References(answer string, known []string) []Reference {
	var found []Reference
	previous := ""
	for sentence := range sentences(answer) {
		rest, first := sentence, len(found)
		for _, m := range reference().FindAllStringSubmatchIndex(sentence, -1) {
			if strings.HasSuffix(sentence[:m[4]], "//") { // a web address
				continue
			}
			ref := Reference{File: sentence[m[4]:m[5]], Marked: citing().MatchString(sentence[:m[4]])}
			for _, file := range known {
				for _, name := range []string{file, path.Base(file)} {
					if len(name) > len(ref.File) && len(name) <= m[5] && strings.EqualFold(sentence[m[5]-len(name):m[5]], name) {
						ref.File = name
					}
				}
			}
			for _, group := range []int{2, 6} {
				if m[group] >= 0 {
					ref.Page = atoi(sentence[m[group]:m[group+1]])
				}
			}
			found, rest = append(found, ref), strings.Replace(rest, ref.File, "", 1)
		}
		// A line that only cites belongs to the sentence before it.
		if previous == "" || slices.ContainsFunc(content(tokenize(rest)), func(t token) bool { return !t.isValue() }) {
			previous = sentence
		}
		for i := first; i < len(found); i++ {
			found[i].Sentence = previous
		}
	}
	return found
}

// Names reports whether the reference may mean a page of a file. It may leave out the file's folders.
func (r Reference) Names(file string, page int) bool {
	name, file := strings.ToLower(r.File), strings.ToLower(file)
	return (name == file || strings.HasSuffix(file, "/"+name) || strings.HasSuffix(name, "/"+file)) && (r.Page == 0 || page == 0 || r.Page == page)
}
