package eval

import (
	"maps"
	"strings"

	"github.com/synth/synth/internal/codec/yamlkeys"
)

// takeLabels reads a column as labels for the case's runs, and reports whether it is one:
// "label:KEY", or "labels" with an object or with pairs such as "user=7, plan=gold".
// Other data sets call their classes labels, and those stay metadata.
func (c *Case) takeLabels(header string, value cell) bool {
	found := map[string]string{}
	name, key, hasKey := strings.Cut(header, ":")
	name, text := yamlkeys.Fold(strings.TrimSpace(name)), value.text()
	switch object := recordOf([]byte(text)); {
	case name == "label" && hasKey:
		found[strings.TrimSpace(key)] = text
	case name != "labels" || hasKey:
		return false
	case object != nil:
		for _, key := range object.headers() {
			found[key] = object.cell(key).text()
		}
	default:
		for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			key, value, ok := strings.Cut(pair, "=")
			if !ok {
				return false
			}
			found[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	c.Labels = mergeLabels(c.Labels, found)
	return true
}

// mergeLabels returns all of the labels, of which the later take precedence.
func mergeLabels(sets ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, labels := range sets {
		maps.Copy(merged, labels)
	}
	return merged
}

// ownLabels returns those of a run's labels that its caller gave it, or nil.
func ownLabels(labels map[string]string) map[string]string {
	own := maps.Clone(labels)
	maps.DeleteFunc(own, func(key, _ string) bool { return key == "eval" || key == "thread" || strings.HasPrefix(key, "synth.") })
	if len(own) == 0 {
		return nil
	}
	return own
}
