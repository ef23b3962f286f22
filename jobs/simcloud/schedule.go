package simcloud

import (
	"cmp"
	"container/heap"
	"strconv"
	"time"
)

// A task is a step that is due later, such as the end of a boot. It is saved like any row.
type task struct {
	Seq  int
	Due  time.Time
	Step string
	Arg  string
}

func (t *task) key() string { return strconv.Itoa(t.Seq) }

// steps holds what tasks do, by name. A step's object may have changed or gone since it was scheduled.
type steps map[string]func(arg string)

type schedule struct {
	tasks   *table[*task]
	steps   steps
	queue   queue
	lastSeq int
}

// A queue is a heap of tasks, soonest first.
type queue []*task

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(t any)    { *q = append(*q, t.(*task)) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.Seq, b.Seq)) < 0
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// resume queues the tasks that were loaded from the journal.
func (s *schedule) resume() {
	s.queue = s.tasks.all()
	heap.Init(&s.queue)
	for _, t := range s.queue {
		s.lastSeq = max(s.lastSeq, t.Seq)
	}
}

// at schedules a step for a time.
func (s *schedule) at(due time.Time, step, arg string) {
	s.lastSeq++
	t := &task{Seq: s.lastSeq, Due: due, Step: step, Arg: arg}
	s.tasks.put(t)
	heap.Push(&s.queue, t)
}

// after schedules the end of a transition that takes d, unless transitions are instant.
func (s *state) after(d time.Duration, step, arg string) {
	if s.opts.Instant {
		d = 0
	}
	s.at(s.now.Add(d), step, arg)
}

// advance runs the tasks that are due, each at its own time, so that the outcome doesn't depend on
// how often somebody looked.
func (s *state) advance(now time.Time) {
	for len(s.queue) > 0 && !s.queue[0].Due.After(now) {
		t := s.queue[0]
		heap.Pop(&s.queue)
		s.tasks.delete(t.key())
		s.now = t.Due
		if step, ok := s.steps[t.Step]; ok {
			step(t.Arg)
		}
	}
	s.now = now
}

// on makes a step of a function on a row, which is skipped if the row is gone.
func on[T row](t *table[T], do func(T)) func(string) {
	return func(id string) {
		if r, ok := t.get(id); ok {
			do(r)
		}
	}
}
