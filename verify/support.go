package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/grounding"
	"github.com/synth/synth/llm"
)

// An Outcome is what the sources say of a claim.
type Outcome string

// The outcomes. Only a judge finds a claim Unsupported.
const (
	Supported    Outcome = "supported"
	Contradicted Outcome = "contradicted"
	Undecided    Outcome = "undecided"
	Unsupported  Outcome = "unsupported"
)

// A Claim is one sentence of an answer, one row of its table, or one value of a JSON answer.
type Claim struct {
	// Text is empty in a run's notes if the claim is not faulted and another guard may yet withhold it.
	Text    string  `json:"text,omitempty"`
	Outcome Outcome `json:"outcome"`
	// By is "value", "arithmetic", "words" or "judge". It is empty if the claim is undecided.
	By string `json:"by,omitempty"`
	// Source names the source that decided it, such as "order (call 1)" or "returns.pdf, page 3".
	Source string `json:"source,omitempty"`
	// Suspect marks an undecided claim that flags the answer.
	Suspect bool `json:"suspect,omitempty"`
	// Reason says what the sources lack or contradict.
	Reason string `json:"reason,omitempty"`
}

const byJudge grounding.Method = "judge"

// maxClaims bounds those that a verdict lists.
const maxClaims = 200

// verifierJudge is the context key under which a check finds [Verifier.Judge].
type verifierJudge struct{}

// Support decides each claim of the answer by the sources, the calls' results and the ground truth.
// A contradicted claim blocks. An undecided one flags if it has a name, number or date that
// no source supports, or is very likely unsupported.
//
// A judge is asked about the undecided claims, in one call. Those that it finds contradicted
// or unsupported block. [Self] is the agent's own model, and nil means [Verifier.Judge], if that is set.
func Support(own llm.Model) Check {
	return Check{"support", func(ctx context.Context, c Case) (Finding, error) {
		judge := own
		if judge == nil {
			judge, _ = ctx.Value(verifierJudge{}).(llm.Model)
		}
		sources := c.sources()
		if len(sources) == 0 {
			return skip("there are no sources")
		}
		claims, courteous, err := decideClaims(c, sources)
		switch {
		case err != nil:
			return Finding{}, err
		case len(claims) == 0 && courteous:
			return Finding{Score: 1}, nil
		case len(claims) == 0 && (judge == nil || isBlank(c.Output)):
			return skip("the answer makes no claim")
		case len(claims) == 0: // such as a bare "Yes."
			claims = []*grounding.Claim{{Text: c.Output, Outcome: grounding.Undecided, Source: -1}}
		}
		if judge != nil {
			err = judgeClaims(ctx, judge, c, sources, claims)
		}
		if err != nil && !slices.ContainsFunc(claims, blocks) { // a contradiction stands without the judge
			return Finding{}, err
		}
		return findingOn(claims, sources), nil
	}}
}

func decideClaims(c Case, sources []source) (claims []*grounding.Claim, courteous bool, err error) {
	if err := c.checkSize(append(c.given()[1:], c.evidence()...)); err != nil {
		return nil, false, err
	}
	texts := make([]grounding.Source, len(sources))
	for i, s := range sources {
		texts[i] = s.Source
	}
	claims, courteous = grounding.Support(c.Output, texts, c.given())
	softenOutdated(claims, sources)
	return claims, courteous, nil
}

// hasSupportedValue reports whether the answer states a value of its sources.
func hasSupportedValue(c Case) bool {
	claims, _, _ := decideClaims(c, c.sources())
	return slices.ContainsFunc(claims, func(c *grounding.Claim) bool { return c.By != "" })
}

func blocks(c *grounding.Claim) bool {
	return c.Outcome == grounding.Contradicted || c.Outcome == grounding.Unsupported
}

func findingOn(claims []*grounding.Claim, sources []source) Finding {
	finding := Finding{Score: math.Floor(grounding.Score(claims)*1e4) / 1e4}
	gravity := func(c *grounding.Claim) int { return slices.Index([]bool{blocks(c), c.Suspect, true}, true) }
	slices.SortStableFunc(claims, func(a, b *grounding.Claim) int { return cmp.Compare(gravity(a), gravity(b)) })
	var faulted []*grounding.Claim
	for _, c := range claims[:min(len(claims), maxClaims)] {
		if blocks(c) || c.Suspect {
			faulted = append(faulted, c)
			if len(c.Reasons) == 0 {
				c.Reasons = []string{"much of its wording is not in the sources"}
			}
		}
		claim := Claim{Text: clip.Line(c.Text, 500), Outcome: Outcome(c.Outcome), Suspect: c.Suspect, Reason: strings.Join(c.Reasons, "; ")}
		if c.Outcome != grounding.Undecided {
			claim.By = string(c.By)
			if c.Source >= 0 {
				claim.Source = sources[c.Source].name
			}
		}
		finding.Claims = append(finding.Claims, claim)
	}
	finding.Problems = problems(faulted)
	return finding
}

const claimInstructions = `You check claims from an answer against sources. Rule on every claim, by its id:
supported: the sources state it, or it follows from them by arithmetic or plain reasoning.
contradicted: the sources say otherwise.
unsupported: it states a fact about which the sources say nothing.
no_claim: it is courtesy, advice or opinion, and states no fact.`

// A numbered is a source or a claim as a judge sees it.
type numbered struct {
	ID   int    `json:"id"`
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

type claimRulings struct {
	Claims []struct {
		ID      int    `json:"id"`
		Reason  string `json:"reason,omitempty" jsonschema:"for a claim that is not supported, what the sources say or lack"`
		Verdict string `json:"verdict" enum:"supported,contradicted,unsupported,no_claim"`
		Source  int    `json:"source,omitempty" jsonschema:"id of the source that supports or contradicts it"`
	} `json:"claims"`
}

// judgeClaims has a model decide the undecided claims. It changes none of them unless it decides all.
func judgeClaims(ctx context.Context, judge llm.Model, c Case, sources []source, claims []*grounding.Claim) error {
	material := struct {
		Earlier []Turn     `json:"earlier_turns,omitempty"`
		Task    string     `json:"task,omitempty"`
		Sources []numbered `json:"sources"`
		Claims  []numbered `json:"claims"`
	}{Earlier: c.History, Task: c.Input}
	open := slices.DeleteFunc(slices.Clone(claims), func(c *grounding.Claim) bool { return c.Outcome != grounding.Undecided })
	if len(open) == 0 {
		return nil
	}
	for i, claim := range open {
		material.Claims = append(material.Claims, numbered{ID: i + 1, Text: claim.Text})
	}
	for i, s := range sources {
		material.Sources = append(material.Sources, numbered{i + 1, s.name, s.Text})
	}
	reply, err := consult[claimRulings](ctx, judge, claimInstructions, material)
	if err != nil {
		return err
	}
	rulings := map[int]int{}
	for i, ruling := range reply.Claims {
		rulings[ruling.ID] = i
	}
	for i := range open {
		if _, ok := rulings[i+1]; !ok {
			return fmt.Errorf("the judge did not rule on claim %d of %d", i+1, len(open))
		}
	}
	for i, claim := range open {
		ruling := reply.Claims[rulings[i+1]]
		claim.Outcome, claim.By, claim.Source = grounding.Supported, byJudge, -1
		claim.Suspect, claim.Risk, claim.Reasons = false, 0, nil
		if ruling.Source >= 1 && ruling.Source <= len(sources) {
			claim.Source = ruling.Source - 1
		}
		if outcome := grounding.Outcome(ruling.Verdict); outcome == grounding.Contradicted || outcome == grounding.Unsupported {
			claim.Outcome, claim.Risk = outcome, 1
			claim.Reasons = []string{clip.Line(cmp.Or(ruling.Reason, "the judge found it "+ruling.Verdict), 500)}
		}
	}
	return nil
}
