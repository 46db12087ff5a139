package llm

import "cmp"

// Usage counts tokens. Input includes Cached and CacheWrite, and Output includes Reasoning.
type Usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	Reasoning  int `json:"reasoning_tokens,omitempty"`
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

// A Charge is the cost of one reply, as the provider reported it or as its service tier and fees make it.
type Charge struct {
	Dollars float64 `json:"dollars"`
	// Unknown is set if the reply used something whose price is not known.
	Unknown bool `json:"unknown,omitempty"`
}

// Free is the price, in a field of [Price] where zero means "not given", of something that costs nothing.
const Free = -1

// A Price is in US dollars per million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// Cached and CacheWrite default to Input.
	Cached     float64 `json:"cached,omitempty"`
	CacheWrite float64 `json:"cache_write,omitempty"`
	// CacheWriteHour is for tokens that are cached for an hour. WebSearch is in dollars per
	// thousand searches by the provider. A reply that needs one that is not given has an unknown cost.
	CacheWriteHour float64 `json:"cache_write_hour,omitempty"`
	WebSearch      float64 `json:"web_search,omitempty"`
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
