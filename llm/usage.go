package llm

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

// A Price is in US dollars per million tokens. A cache price of zero means the
// input price.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	Cached     float64 `json:"cached,omitempty"`
	CacheWrite float64 `json:"cache_write,omitempty"`
	// Long, if set, is the price of a request with more than LongAbove input tokens.
	Long      *Price `json:"long,omitempty"`
	LongAbove int    `json:"long_above,omitempty"`
}

// Cost returns the dollars that one request with usage u costs.
func (p *Price) Cost(u Usage) float64 {
	if p.Long != nil && u.Input > p.LongAbove {
		return p.Long.Cost(u)
	}
	orInput := func(price float64) float64 {
		if price == 0 {
			return p.Input
		}
		return price
	}
	fresh := max(0, u.Input-u.Cached-u.CacheWrite)
	return (float64(fresh)*p.Input + float64(u.Output)*p.Output +
		float64(u.Cached)*orInput(p.Cached) + float64(u.CacheWrite)*orInput(p.CacheWrite)) / 1e6
}
