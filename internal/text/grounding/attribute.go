package grounding

// An Attribution ties a claim to the source that holds most of its words.
type Attribution struct {
	Claim string
	// Source is -1 if none holds half of them.
	Source int
	Share  float64
}

// Attribute finds a source for each claim of an answer. The earlier source wins a tie.
func Attribute(answer string, sources []string) []Attribution {
	holders := map[string][]int{}
	for i, source := range sources {
		for _, t := range tokenize(source) {
			if known := holders[t.key]; len(known) == 0 || known[len(known)-1] != i {
				holders[t.key] = append(known, i)
			}
		}
	}
	var all []Attribution
	for _, c := range claimsOf(answer) {
		if !c.asserts || c.isAdvice {
			continue
		}
		held := make([]int, len(sources))
		for _, word := range c.words {
			for _, i := range holders[word.key] {
				held[i]++
			}
		}
		best := Attribution{Claim: c.Text, Source: -1}
		for i, count := range held {
			if share := float64(count) / float64(len(c.words)); share >= 0.5 && share > best.Share {
				best.Source, best.Share = i, share
			}
		}
		all = append(all, best)
	}
	return all
}
