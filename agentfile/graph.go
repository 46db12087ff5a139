package agentfile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/llm"
)

type graphDef struct {
	yamlkeys.At
	Nodes         []*nodeDef    `key:"nodes" doc:"The agents. The first is the entry."`
	Edges         []edgeDef     `key:"edges" doc:"Which node follows which. A node without edges leads to the end."`
	Entry         string        `key:"entry" doc:"The node to start at."`
	MaxIterations int           `key:"max_iterations" doc:"How often any one node may run."`
	PauseBefore   []string      `key:"pause_before" doc:"Nodes before which a person sees and may edit the answers."`
	PauseAfter    []string      `key:"pause_after" doc:"Nodes after which a person sees and may edit the answers."`
	Deadline      time.Duration `key:"deadline" doc:"How long a pause lasts."`
	OnDeadline    string        `key:"on_deadline" enum:"reject,approve" doc:"What a pause counts as at its deadline."`
}

type nodeDef struct {
	definition
	Input string `key:"input" doc:"The node's input, where {{input}} is the graph's and {{NAME}} is a node's latest answer."`
}

type edgeDef struct {
	yamlkeys.At
	From string        `key:"from" doc:"A node."`
	To   []string      `key:"to" doc:"Nodes to run together next, or end."`
	When *conditionDef `key:"when" doc:"Take it only if the node's answer fits. The first that fits is taken."`
	Else bool          `key:"else" doc:"Take it only if no condition fits."`
}

// graphState is the state of every graph in a file.
type graphState struct {
	Input synth.Value `json:"input" flow:"input"`
	// Answers and Stops hold each node's latest.
	Answers map[string]string   `json:"answers" flow:"merge"`
	Stops   map[string]llm.Stop `json:"stops" flow:"merge"`
	// Fresh has the nodes that no other has followed yet, and whether their answers are typed.
	Fresh  map[string]bool `json:"fresh" flow:"merge"`
	Output synth.Value     `json:"output,omitzero" flow:"output"`
}

// lastNode makes the graph's answer. Every edge to the end leads to it.
const lastNode = "(answer)"

func (b *builder) graph(def *definition) (synth.Runner, error) {
	d := cmp.Or(def.Graph, new(graphDef))
	g := &flow.Graph[graphState]{
		Name: def.Name, Description: def.Description, Entry: d.Entry, MaxIterations: d.MaxIterations,
		PauseBefore: d.PauseBefore, PauseAfter: d.PauseAfter, Deadline: d.Deadline, GoOnAtDeadline: d.OnDeadline == "approve",
	}
	members := make([]*definition, len(d.Nodes))
	for i, node := range d.Nodes {
		members[i] = &node.definition
	}
	runners, err := b.members(def, "graph", members)
	if err != nil {
		return nil, err
	}
	if g.Router, err = b.router(def); err != nil {
		return nil, err
	}
	var names []string
	for _, r := range runners {
		names = append(names, r.Describe().Name)
	}
	for i, node := range d.Nodes {
		known := append([]string{"input"}, names...)
		for _, match := range placeholder.FindAllStringSubmatch(node.Input, -1) {
			if !slices.Contains(known, match[1]) {
				return nil, b.fail(node.LineOf("input"), fmt.Sprintf("Did you mean {{%s}}?", spell.Nearest(match[1], known)), "there is no node %q", match[1])
			}
		}
		g.Agent(names[i], runners[i], func(s *graphState) any { return s.fill(node.Input, names) }, func(s *graphState, res *synth.Result) error {
			s.keep(names[i], res)
			return nil
		})
		if !slices.ContainsFunc(d.Edges, func(e edgeDef) bool { return e.From == names[i] }) {
			g.Edge(names[i], lastNode)
		}
	}
	g.Node(lastNode, func(_ context.Context, s *graphState) error {
		s.conclude(names)
		return nil
	})
	for _, e := range d.Edges {
		if err := b.addEdge(g, e); err != nil {
			return nil, err
		}
	}
	if err := g.Validate(); err != nil {
		return nil, b.blame(def.LineOf("graph"), err)
	}
	return g, nil
}

func (b *builder) addEdge(g *flow.Graph[graphState], e edgeDef) error {
	for i, to := range e.To {
		if strings.EqualFold(to, flow.End) {
			e.To[i] = lastNode
		}
	}
	switch {
	case len(e.To) == 0 || len(e.To) > 1 && (e.When != nil || e.Else) || e.When != nil && e.Else:
		return b.fail(e.Line, "Write {from: a, to: b}, with either when or else if there is one target.", "this edge is incomplete or ambiguous")
	case e.Else:
		g.Else(e.From, e.To[0])
	case e.When == nil:
		g.Edge(e.From, e.To...)
	default:
		c, err := b.condition(e.When, e.LineOf("when"))
		if err != nil {
			return err
		}
		g.EdgeWhen(e.From, e.To[0], func(s *graphState) (bool, error) { return c.holds(s.Answers[e.From]) })
	}
	return nil
}

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// fill returns a node's input: its template, or else the answers that led to it.
func (s *graphState) fill(template string, nodes []string) synth.Value {
	if template == "" && len(s.Fresh) == 0 {
		return s.Input
	}
	if template == "" {
		return synth.Value{Text: s.latest(nodes)}
	}
	var filled synth.Value
	filled.Text = placeholder.ReplaceAllStringFunc(template, func(match string) string {
		if name := placeholder.FindStringSubmatch(match)[1]; name != "input" {
			return s.Answers[name]
		}
		filled.Files = s.Input.Files
		return s.Input.String()
	})
	return filled
}

func (s *graphState) latest(nodes []string) string {
	var sections []string
	for _, name := range nodes {
		if _, fresh := s.Fresh[name]; fresh && len(s.Fresh) == 1 {
			return s.Answers[name]
		} else if fresh {
			sections = append(sections, "## "+name+"\n\n"+s.Answers[name])
		}
	}
	return strings.Join(sections, "\n\n")
}

func (s *graphState) keep(node string, res *synth.Result) {
	s.Answers, s.Stops, s.Fresh = with(s.Answers, node, res.Text), with(s.Stops, node, res.Stop), with(nil, node, res.Output != nil)
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

func (s *graphState) conclude(nodes []string) {
	s.Output = synth.Value{Text: s.latest(nodes)}
	for _, name := range nodes {
		if s.Fresh[name] && json.Valid([]byte(s.Output.Text)) {
			s.Output = synth.Value{JSON: strictjson.Must(json.RawMessage(s.Output.Text)), Stop: s.Output.Stop}
		}
		if stop := s.Stops[name]; stop != llm.StopEnd {
			s.Output.Stop = cmp.Or(s.Output.Stop, stop)
		}
	}
}
