package llm

import "cmp"

// Usage counts tokens. Input includes Cached and CacheWrite, and Output includes Reasoning.
type Usage struct {
	// Input and Output count the tokens that the model read and wrote.
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	// Cached and CacheWrite count the input tokens read from and written to the prompt cache.
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	// Reasoning counts the output tokens that were spent on reasoning.
	Reasoning int `json:"reasoning_tokens,omitempty"`
	// Unknown is set if a provider did not report its count, so these are lower bounds.
	Unknown bool `json:"unknown,omitempty"`
}

// Total returns input and output tokens together.
func (u Usage) Total() int { return u.Input + u.Output }

// Add returns the sum of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{
		Input:      u.Input + v.Input,
		Output:     u.Output + v.Output,
		Cached:     u.Cached + v.Cached,
		CacheWrite: u.CacheWrite + v.CacheWrite,
		Reasoning:  u.Reasoning + v.Reasoning,
		Unknown:    u.Unknown || v.Unknown,
	}
}

// A Charge is the cost of one reply, either as the provider reported it, or as computed from the
// reply's service tier and fees.
type Charge struct {
	// Dollars is the cost in US dollars.
	Dollars float64 `json:"dollars"`
	// Unknown is set if the reply used something whose price is not known.
	Unknown bool `json:"unknown,omitempty"`
}

// Free is the value that marks an optional field of [Price] as costing nothing. In those fields
// zero means that no price was given.
const Free = -1

// A Price gives a model's prices in US dollars per million tokens.
type Price struct {
	// Input and Output are the prices of input and output tokens.
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// Cached and CacheWrite are the prices of tokens read from and written to the prompt cache.
	// Each defaults to Input.
	Cached     float64 `json:"cached,omitempty"`
	CacheWrite float64 `json:"cache_write,omitempty"`
	// CacheWriteHour is the price of tokens that are cached for an hour. If it is zero, a reply
	// that uses such tokens has an unknown cost.
	CacheWriteHour float64 `json:"cache_write_hour,omitempty"`
	// WebSearch is the price of a thousand web searches by the provider. If it is zero, a reply
	// that uses a search has an unknown cost.
	WebSearch float64 `json:"web_search,omitempty"`
	// Long, if set, is the price of a request with more than LongAbove input tokens.
	Long      *Price `json:"long,omitempty"`
	LongAbove int    `json:"long_above,omitempty"`
}

// Cost returns the dollars that the tokens of one request cost. [Reply.Cost] also counts fees.
func (p *Price) Cost(u Usage) float64 {
	if p.Long != nil && u.Input > p.LongAbove {
		return p.Long.Cost(u)
	}
	cached := max(0, cmp.Or(p.Cached, p.Input))
	written := max(0, cmp.Or(p.CacheWrite, p.Input))
	fresh := max(0, u.Input-u.Cached-u.CacheWrite)
	return (float64(fresh)*p.Input + float64(u.Output)*p.Output + float64(u.Cached)*cached + float64(u.CacheWrite)*written) / 1e6
}
