package flow

// A topology is a graph's shape, which decides when a join may fire.
type topology struct {
	// The two virtual nodes come after the real ones.
	end, start int
	links      []link
	// in and out hold each node's links, by number.
	in, out [][]int

	// A subgraph's topology serves one walk at a time, since a node never runs beside itself.
	loops    []loop
	analysed bool
	feeders  map[int][]bool
}

type link struct{ from, to int }

// A loop is a head that is the only way into its body, with the links that go back to it.
type loop struct {
	head int
	body []bool
	back []int
}

func newTopology(nodes int) *topology {
	return &topology{end: nodes, start: nodes + 1, in: make([][]int, nodes+2), out: make([][]int, nodes+2), feeders: map[int][]bool{}}
}

func (t *topology) link(from, to int) {
	t.out[from], t.in[to] = append(t.out[from], len(t.links)), append(t.in[to], len(t.links))
	t.links = append(t.links, link{from, to})
}

type direction bool

const forward, backward direction = true, false

// reach marks the nodes that can be got to from one, by the links that follow allows.
func (t *topology) reach(from int, way direction, follow func(link int) bool) []bool {
	seen := make([]bool, len(t.in))
	seen[from] = true
	for stack := []int{from}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		links := t.in[node]
		if way == forward {
			links = t.out[node]
		}
		for _, i := range links {
			other := t.links[i].from + t.links[i].to - node
			if (follow == nil || follow(i)) && !seen[other] {
				seen[other], stack = true, append(stack, other)
			}
		}
	}
	return seen
}

func (t *topology) isJoin(node int) bool { return len(t.in[node]) > 1 || node == t.end }

// findLoops walks depth first: a link to a node that is still open goes back.
func (t *topology) findLoops() {
	const open, closed = 1, 2
	marks, byHead := make([]int, len(t.in)), map[int]int{}
	var visit func(node int)
	visit = func(node int) {
		marks[node] = open
		for _, i := range t.out[node] {
			head := t.links[i].to
			if marks[head] == 0 {
				visit(head)
			}
			if marks[head] != open {
				continue
			}
			body := t.reach(node, backward, func(j int) bool { return t.links[j].to != head })
			if body[t.start] {
				continue // a cycle with two ways in has no head
			}
			if _, known := byHead[head]; !known {
				byHead[head], t.loops = len(t.loops), append(t.loops, loop{head: head, body: body})
			}
			l := &t.loops[byHead[head]]
			l.back = append(l.back, i)
			for member, in := range body {
				l.body[member] = l.body[member] || in
			}
		}
		marks[node] = closed
	}
	visit(t.start)
}

// feeding marks the links from which a branch could still reach a join in the
// present pass. Going round a loop that the join lies in would be the next pass.
func (t *topology) feeding(join int) []bool {
	if links := t.feeders[join]; links != nil {
		return links
	}
	if !t.analysed {
		t.findLoops()
		t.analysed = true
	}
	nextPass := map[int]bool{}
	for _, l := range t.loops {
		for _, i := range l.back {
			nextPass[i] = l.head != join && l.body[join]
		}
	}
	links := make([]bool, len(t.links))
	t.reach(join, backward, func(i int) bool {
		links[i] = !nextPass[i]
		return links[i]
	})
	t.feeders[join] = links
	return links
}
