package verify

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/grounding"
)

var webAddress = regexp.MustCompile(`https?://([^\s<>"'()\[\]#]*[^\s<>"'()\[\]#.,;:!?*/])`)

// Citations returns a check that flags an answer if it cites a document, a page or a web
// address that was never retrieved.
func Citations() Check {
	return Check{"citations", func(_ context.Context, c Case) (Finding, error) {
		sources, texts := c.sources(), c.given()
		var files []string
		for _, s := range sources {
			texts = append(texts, s.Text, s.Args)
			if s.file != "" {
				files = append(files, s.file)
			}
		}
		if err := c.checkSize(texts); err != nil {
			return Finding{}, err
		}
		// Where no documents were searched, a file's name is a citation only if it is written as one.
		references := slices.DeleteFunc(grounding.References(c.Output, files), func(r grounding.Reference) bool { return !r.Marked && files == nil })
		var addresses [][]string
		if len(sources) > 0 {
			addresses = webAddress.FindAllStringSubmatch(c.Output, maxClaims)
		}
		if len(references)+len(addresses) == 0 {
			return skip("the answer cites nothing")
		}
		seen := strings.ToLower(strings.ReplaceAll(strings.Join(texts, "\n"), `\/`, "/"))
		var missing []string
		for _, ref := range references[:min(len(references), maxClaims)] {
			anyPage := grounding.Reference{File: ref.File}
			switch {
			case slices.ContainsFunc(sources, func(s source) bool { return ref.Names(s.file, s.page) }):
			case slices.ContainsFunc(sources, func(s source) bool { return anyPage.Names(s.file, s.page) }):
				missing = append(missing, fmt.Sprintf("page %d of %s", ref.Page, ref.File))
			case !strings.Contains(seen, strings.ToLower(ref.File)):
				missing = append(missing, ref.File)
			}
		}
		for _, address := range addresses {
			if !strings.Contains(seen, strings.ToLower(address[1])) {
				missing = append(missing, address[0])
			}
		}
		slices.Sort(missing)
		finding := Finding{Score: 1}
		for _, name := range slices.Compact(missing) {
			finding.Score = 0.4
			if len(finding.Problems) < maxProblems {
				finding.Problems = append(finding.Problems, clip.Line(name, 500)+" is cited, but was never retrieved")
			}
		}
		return finding, nil
	}}
}
