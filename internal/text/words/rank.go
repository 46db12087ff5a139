package words

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// This file ranks texts by BM25. All that it needs of a database is an inverted index:
// a token says how often a text has a term, and a text's number says how long it is. The
// statistics are those of one collection, so that other collections change no score.

const (
	saturation   = 1.2  // BM25's k1
	lengthWeight = 0.75 // BM25's b
	// maxQueryTerms bounds the work of one search.
	maxQueryTerms = 64
	// A term in more than minCommon texts, and in more than a quarter of them, is common.
	minCommon = 20_000
	// maxTokens and maxTokenBytes bound what one text is indexed under.
	maxTokens, maxTokenBytes = 20_000, 400 << 10
	// lengthBits are the low bits of a text's number, which hold its length.
	lengthBits = 12
)

// frequencies are the counts that tokens tell apart, highest first. A count is rounded down to one.
var frequencies = []int{10, 6, 4, 3, 2, 1}

var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about am an and are as at be been but by can could did do does for from had has have he her his how i if in
		into is it its me my of on or our s she so t than that the their them then there these they this those to was we were what when where
		which who whom why will with would you your`) {
		set[word] = true
	}
	return set
}()

// terms counts the stems of a text's words, other than English stop words.
func terms(text string) (counts map[string]int, length int) {
	counts = map[string]int{}
	for word := range Split(text) {
		if !stopWords[word] {
			counts[stem(word)]++
			length++
		}
	}
	return counts, length
}

func token(term string, frequency int) string { return term + string(rune('0'+frequency%10)) }

// Tokens returns what to index a text under, sorted, and its length for [Number].
// The tokens hold only letters, digits and marks.
func Tokens(text string) (tokens []string, length int) {
	counts, length := terms(text)
	size := 0
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		if size += len(term) + 1; size > maxTokenBytes || len(tokens) == maxTokens {
			break
		}
		at := slices.IndexFunc(frequencies, func(frequency int) bool { return frequency <= counts[term] })
		tokens = append(tokens, token(term, frequencies[at]))
	}
	return tokens, min(length, 1<<lengthBits-1)
}

// Number returns the number of a text, given one that is unique and higher for later texts.
func Number(serial int64, length int) int64 { return serial<<lengthBits | int64(length) }

// Serial returns what [Number] was given for this number.
func Serial(number int64) int64 { return number >> lengthBits }

// Length returns the length of the text with this number.
func Length(number int64) int { return int(number & (1<<lengthBits - 1)) }

// A Collection is a set of indexed texts.
type Collection struct {
	// Texts counts them, and Length sums their lengths.
	Texts, Length int64
	// Postings returns the numbers of the texts that have a token, or any limit of them.
	Postings func(token string, limit int) ([]int64, error)
}

// A Hit is the number of a text, with its score.
type Hit struct {
	Number int64
	Score  float32
}

// A posting says how often a text has some term.
type posting struct {
	number    int64
	frequency int
}

// Search returns the k texts that fit the query best, best first, and the earlier of two
// that tie. Common terms count only if the query's other terms are in fewer than k texts.
func (c Collection) Search(query string, k int) ([]Hit, error) {
	if c.Texts == 0 || k <= 0 {
		return nil, nil
	}
	limit := max(minCommon, int(c.Texts/4))
	scores := map[int64]float64{}
	var common [][]posting
	for _, term := range queryTerms(query) {
		postings, err := c.postingsOf(term, limit+1)
		switch {
		case err != nil:
			return nil, err
		case len(postings) > limit:
			common = append(common, postings)
		default:
			c.score(scores, postings)
		}
	}
	if len(scores) < k {
		for _, postings := range common {
			c.score(scores, postings)
		}
	}
	return best(scores, k), nil
}

// queryTerms returns the first distinct terms of a query, in its order.
func queryTerms(query string) (all []string) {
	for word := range Split(query) {
		if term := stem(word); !stopWords[word] && !slices.Contains(all, term) {
			all = append(all, term)
		}
		if len(all) == maxQueryTerms {
			break
		}
	}
	return all
}

// postingsOf returns up to limit of the texts that have a term, beginning with those that have it most often.
func (c Collection) postingsOf(term string, limit int) (postings []posting, _ error) {
	for _, frequency := range frequencies {
		if len(postings) >= limit {
			break
		}
		numbers, err := c.Postings(token(term, frequency), limit-len(postings))
		if err != nil {
			return nil, err
		}
		for _, number := range numbers {
			postings = append(postings, posting{number, frequency})
		}
	}
	return postings, nil
}

func (c Collection) score(scores map[int64]float64, postings []posting) {
	found := float64(len(postings))
	rarity := math.Log(1 + (max(float64(c.Texts)-found, 0)+0.5)/(found+0.5))
	average := max(float64(c.Length)/float64(c.Texts), 1)
	for _, p := range postings {
		frequency := float64(p.frequency)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(Length(p.number))/average)
		scores[p.number] += rarity * frequency * (saturation + 1) / (frequency + damping)
	}
}

func best(scores map[int64]float64, k int) (hits []Hit) {
	order := func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Number, b.Number)) }
	for number, score := range scores {
		hit := Hit{number, float32(score)}
		if len(hits) == k && order(hit, hits[k-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(hits, hit, order)
		hits = slices.Insert(hits, at, hit)
		hits = hits[:min(len(hits), k)]
	}
	return hits
}
