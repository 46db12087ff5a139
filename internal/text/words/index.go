package words

import "slices"

// An Index is an inverted index in memory, of texts by key. Its zero value is empty. It is
// not safe for concurrent use.
type Index struct {
	serial, length int64
	texts          map[string]indexed
	keys           map[int64]string
	// postings holds each token's texts in ascending order.
	postings map[string][]int64
}

type indexed struct {
	number int64
	tokens []string
}

// Put indexes a text in place of any with the same key.
func (x *Index) Put(key, text string) {
	if x.texts == nil {
		x.texts, x.keys, x.postings = map[string]indexed{}, map[int64]string{}, map[string][]int64{}
	}
	x.Remove(key)
	tokens, length := Tokens(text)
	x.serial++
	x.length += int64(length)
	number := Number(x.serial, length)
	x.texts[key], x.keys[number] = indexed{number, tokens}, key
	for _, token := range tokens {
		x.postings[token] = append(x.postings[token], number)
	}
}

// Remove drops a text if it is there.
func (x *Index) Remove(key string) {
	old, ok := x.texts[key]
	if !ok {
		return
	}
	for _, token := range old.tokens {
		at, _ := slices.BinarySearch(x.postings[token], old.number)
		x.postings[token] = slices.Delete(x.postings[token], at, at+1)
		if len(x.postings[token]) == 0 {
			delete(x.postings, token)
		}
	}
	x.length -= int64(Length(old.number))
	delete(x.texts, key)
	delete(x.keys, old.number)
}

// Search calls found for each result of [Collection.Search], best first.
func (x *Index) Search(query string, k int, found func(key string, score float32)) {
	c := Collection{Texts: int64(len(x.texts)), Length: x.length, Postings: func(token string, limit int) ([]int64, error) {
		numbers := x.postings[token]
		return numbers[:min(len(numbers), limit)], nil
	}}
	hits, _ := c.Search(query, k) // Postings never fails
	for _, hit := range hits {
		found(x.keys[hit.Number], hit.Score)
	}
}
