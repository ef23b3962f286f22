package web

import (
	"cmp"
	"fmt"
	"slices"
)

// Measures of a drawing, in pixels.
const (
	boxWidth  = 216
	boxGap    = 12
	rowGap    = 44
	lanePitch = 12
	leastLane = 3
)

// box is a node of a graph, at a place in a drawing.
type box struct {
	x, y, height int
	// uses has the indexes of the boxes that it links to.
	uses []int
}

// layout draws a graph in rows, each box above those that it uses. The lines that lead to one box
// merge, and pass a row in a lane between its boxes, so that none runs behind a box.
type layout struct {
	boxes         []box
	width, height int
	// lines has an SVG path for each box: of all that leads down to it.
	lines []string
}

// slot is a box's room in its own row, or that of its lane in a row above.
type slot struct {
	box, x, width int
	lane          bool
}

type point struct{ x, y int }

// layOut puts at most perRow boxes side by side, and narrows the lanes to keep within a width if it can.
func layOut(boxes []box, perRow, within int) layout {
	l := layout{boxes: slices.Clone(boxes), lines: make([]string, len(boxes))}
	rows, rowOf := l.layer(perRow)
	// In a cycle one link has to run upwards, and is drawn as its reverse.
	below := make([][]int, len(boxes))
	for i, b := range boxes {
		for _, j := range b.uses {
			if rowOf[i] < rowOf[j] {
				below[i] = append(below[i], j)
			} else if !slices.Contains(boxes[j].uses, i) {
				below[j] = append(below[j], i)
			}
		}
	}
	slots := l.allot(rows, rowOf, below, within)
	// ends has, by box, where the lines that lead to it have got to.
	ends := map[int][]point{}
	for r, row := range slots {
		l.spread(row, ends)
		top, tallest := l.height+min(r, 1)*rowGap, 0
		for _, i := range rows[r] {
			tallest = max(tallest, boxes[i].height)
		}
		l.height = top + tallest
		l.join(row, ends, below, top)
	}
	return l
}

// layer fills each row with boxes whose users are all above it. It takes first those whose lines
// began last, which keeps the lanes few, and then those that head the longest chains.
func (l *layout) layer(perRow int) (rows [][]int, rowOf []int) {
	n := len(l.boxes)
	rowOf, chain, users, since := make([]int, n), make([]int, n), make([]int, n), make([]int, n)
	var left []int
	for i, b := range l.boxes {
		left = append(left, i)
		l.measureChain(i, chain)
		for _, j := range b.uses {
			users[j]++
		}
	}
	for len(left) > 0 {
		slices.SortFunc(left, func(a, b int) int { return cmp.Or(since[b]-since[a], chain[b]-chain[a], a-b) })
		row := slices.DeleteFunc(slices.Clone(left), func(i int) bool { return users[i] > 0 })
		if len(row) == 0 { // a cycle
			row = []int{slices.MaxFunc(left, func(a, b int) int { return chain[a] - chain[b] })}
		}
		row = row[:min(len(row), perRow)]
		for _, i := range row {
			rowOf[i] = len(rows)
			for _, j := range l.boxes[i].uses {
				users[j], since[j] = users[j]-1, len(rows)+1
			}
		}
		rows, left = append(rows, row), slices.DeleteFunc(left, func(i int) bool { return slices.Contains(row, i) })
	}
	return rows, rowOf
}

func (l *layout) measureChain(i int, chain []int) int {
	if chain[i] == 0 {
		chain[i] = 1 // which also ends a cycle
		for _, j := range l.boxes[i].uses {
			chain[i] = max(chain[i], 1+l.measureChain(j, chain))
		}
	}
	return chain[i]
}

// allot gives each row its slots, and the drawing its width.
func (l *layout) allot(rows [][]int, rowOf []int, below [][]int, within int) (slots [][]slot) {
	var lanes []int
	for r, row := range rows {
		lanes = slices.DeleteFunc(lanes, func(i int) bool { return rowOf[i] == r })
		taken := len(row) * (boxWidth + boxGap)
		pitch := min(lanePitch, max(leastLane, (within-taken)/max(1, len(lanes))))
		l.width = max(l.width, taken+pitch*len(lanes))
		slots = append(slots, nil)
		for _, i := range lanes {
			slots[r] = append(slots[r], slot{box: i, width: pitch, lane: true})
		}
		for _, i := range row {
			slots[r] = append(slots[r], slot{box: i, width: boxWidth + boxGap})
			lanes = append(lanes, below[i]...)
		}
		lanes = slices.Compact(slices.Sorted(slices.Values(lanes)))
	}
	return slots
}

// spread puts each slot as near as it can to the lines that reach it, which also keeps crossings few.
func (l *layout) spread(row []slot, ends map[int][]point) {
	for i := range row {
		if row[i].x = l.width / 2; len(ends[row[i].box]) > 0 {
			row[i].x = 0
			for _, end := range ends[row[i].box] {
				row[i].x += end.x
			}
			row[i].x /= len(ends[row[i].box])
		}
	}
	slices.SortStableFunc(row, func(a, b slot) int { return a.x - b.x })
	// Pushed apart from the left and from the right, they have two places each. Halfway is as clear, and even.
	push := func(row []slot, mirror func(int) int) (xs []int) {
		edge := 0
		for _, s := range row {
			xs = append(xs, max(mirror(s.x), edge+s.width/2))
			edge = xs[len(xs)-1] + s.width - s.width/2
		}
		edge = l.width
		for i, s := range slices.Backward(row) {
			x := min(xs[i], edge-s.width+s.width/2)
			xs[i], edge = mirror(x), x-s.width/2
		}
		return xs
	}
	reversed := slices.Clone(row)
	slices.Reverse(reversed)
	fromLeft, fromRight := push(row, func(x int) int { return x }), push(reversed, func(x int) int { return l.width - x })
	for i := range row {
		row[i].x = (fromLeft[i] + fromRight[len(row)-1-i]) / 2
	}
}

// join places a row's boxes, and draws the lines down to it and through it.
func (l *layout) join(row []slot, ends map[int][]point, below [][]int, top int) {
	for _, s := range row {
		for _, end := range ends[s.box] {
			l.lines[s.box] += fmt.Sprintf("M%d %dV%dC%[1]d %[4]d %[5]d %[4]d %[5]d %[6]d", end.x, end.y, top-rowGap, top-rowGap/2, s.x, top)
		}
		if delete(ends, s.box); s.lane {
			ends[s.box] = []point{{s.x, top}}
		}
	}
	for _, s := range row {
		if b := &l.boxes[s.box]; !s.lane {
			b.x, b.y = s.x-boxWidth/2, top
			for _, j := range below[s.box] {
				ends[j] = append(ends[j], point{s.x, top + b.height})
			}
		}
	}
}
