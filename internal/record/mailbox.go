package record

import "slices"

// A mailbox matches a run's messages with the steps that wait for them.
type mailbox struct {
	// waiters holds, by the name of a message, the steps that wait or waited for it.
	waiters map[string][]*Step
	// early holds, by name, the messages that no step has taken, oldest first.
	early map[string][]*Message
	seen  map[messageID]bool
}

type messageID struct{ name, key string }

// Waiters returns the steps that wait, or have waited, for a message of this name, oldest first.
func (m *mailbox) Waiters(name string) []*Step { return m.waiters[name] }

// Early returns the oldest message of this name that no step has taken, or nil.
func (m *mailbox) Early(name string) *Message {
	if len(m.early[name]) == 0 {
		return nil
	}
	return m.early[name][0]
}

// AllEarly returns the messages of this name that no step has taken, oldest first.
func (m *mailbox) AllEarly(name string) []*Message { return m.early[name] }

// Received reports whether the run already has a message with this name and key.
func (m *mailbox) Received(message *Message) bool {
	return m.seen[messageID{message.Name, message.Key}]
}

func (m *mailbox) addWaiter(step *Step) {
	if step.Wait == nil {
		return
	}
	if m.waiters == nil {
		m.waiters = map[string][]*Step{}
	}
	m.waiters[step.Wait.Message] = append(m.waiters[step.Wait.Message], step)
}

func (m *mailbox) removeWaiter(step *Step) {
	if step.Wait != nil {
		name := step.Wait.Message
		m.waiters[name] = slices.DeleteFunc(m.waiters[name], func(other *Step) bool { return other == step })
	}
}

// keep stores a message that has come early.
func (m *mailbox) keep(message *Message) {
	if m.early == nil {
		m.early = map[string][]*Message{}
	}
	m.early[message.Name] = append(m.early[message.Name], message)
	m.see(messageID{message.Name, message.Key})
}

// consume notes that a step has taken a message. Steps take early messages oldest first.
func (m *mailbox) consume(id messageID) {
	if oldest := m.Early(id.name); oldest != nil && oldest.Key == id.key {
		m.early[id.name] = m.early[id.name][1:]
	}
	m.see(id)
}

func (m *mailbox) see(id messageID) {
	if m.seen == nil {
		m.seen = map[messageID]bool{}
	}
	m.seen[id] = true
}
