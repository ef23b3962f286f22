package web

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNothingInADrawingOverlaps(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		boxes := make([]box, 1+random.IntN(50))
		for i := range boxes {
			boxes[i].height = 50 + random.IntN(100)
			for _, j := range random.Perm(len(boxes))[:min(len(boxes), random.IntN(4))] {
				if j > i || j < i && seed%4 == 0 { // a quarter have cycles
					boxes[i].uses = append(boxes[i].uses, j)
				}
			}
		}
		for perRow, within := range map[int]int{1: 294, 3: 720} {
			l := layOut(boxes, perRow, within)
			if l.width > within*5/4 {
				t.Errorf("seed %d: %d wide, for %d", seed, l.width, within)
			}
			for i := range l.boxes {
				if fault := l.faultOf(i, seed%4 != 0); fault != "" {
					t.Fatalf("seed %d, %d in a row: box %d %s", seed, perRow, i, fault)
				}
			}
		}
	}
}

func (l *layout) faultOf(i int, acyclic bool) string {
	a := l.boxes[i]
	if a.x < 0 || a.x+boxWidth > l.width || a.y+a.height > l.height {
		return "is outside"
	}
	for _, b := range l.boxes[:i] {
		if a.y < b.y+b.height && b.y < a.y+a.height && max(a.x-b.x, b.x-a.x) < boxWidth {
			return "covers another"
		}
	}
	for _, j := range a.uses {
		if acyclic && (l.boxes[j].y <= a.y || !strings.Contains(l.lines[j], fmt.Sprintf("M%d %dV", a.x+boxWidth/2, a.y+a.height))) {
			return "has no line down to one that it uses"
		}
	}
	for _, stretch := range strings.Split(strings.Join(l.lines, ""), "M")[1:] {
		var x, from, to int
		if _, err := fmt.Sscanf(stretch, "%d %dV%d", &x, &from, &to); err != nil || x > a.x && x < a.x+boxWidth && from < a.y+a.height && to > a.y {
			return "is crossed by " + stretch
		}
	}
	return ""
}
