package live

import "sync"

// mailboxSize bounds the memory that a slow socket holds.
const mailboxSize = 4096

// A postOffice sorts messages into mailboxes by topic, so that an event costs only the sockets
// that it concerns.
type postOffice struct {
	mu    sync.Mutex
	boxes map[topic]map[*mailbox]struct{}
}

// A mailbox holds what one socket has yet to send. It grows as needed, where a channel would cost
// its full size for each idle socket.
type mailbox struct {
	filled chan struct{}

	mu         sync.Mutex
	messages   []*message
	overflowed bool
}

// rent returns a mailbox for the topics, and a function that gives it up.
func (p *postOffice) rent(topics []topic) (box *mailbox, release func()) {
	box = &mailbox{filled: make(chan struct{}, 1)}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.boxes == nil {
		p.boxes = map[topic]map[*mailbox]struct{}{}
	}
	for _, t := range topics {
		if p.boxes[t] == nil {
			p.boxes[t] = map[*mailbox]struct{}{}
		}
		p.boxes[t][box] = struct{}{}
	}
	return box, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, t := range topics {
			if delete(p.boxes[t], box); len(p.boxes[t]) == 0 {
				delete(p.boxes, t)
			}
		}
	}
}

// deliver gives a mailbox the message once for each topic that they share.
func (p *postOffice) deliver(m *message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range topicsOf(m.Event) {
		for box := range p.boxes[t] {
			box.put(m)
		}
	}
}

func (b *mailbox) put(m *message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.overflowed || len(b.messages) == mailboxSize {
		b.messages, b.overflowed = nil, true
	} else {
		b.messages = append(b.messages, m)
	}
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

// take empties the mailbox. Once it has overflowed, it is of no more use.
func (b *mailbox) take() (messages []*message, overflowed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	messages, b.messages = b.messages, nil
	return messages, b.overflowed
}
