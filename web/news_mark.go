package web

import (
	"strconv"
	"strings"
)

const (
	// newsCookie holds a newsMark, so that reading a page writes nothing to the database.
	newsCookie = "slipway_told"
	mostRead   = mostNews
)

// newsMark is how far a browser has been told of its visitor's requests, in sequence numbers of events.
type newsMark struct {
	told, dismissed int64
	// read has the failures since dismissed that have been seen on their own pages.
	read []int64
}

// newsMark starts from now for a visitor who is new to this browser.
func (v *visit) newsMark() newsMark {
	cookie, _ := v.Cookie(newsCookie)
	fields := strings.Split(cookie, ".")
	if len(fields) < 3 || fields[0] != v.actor.ID {
		return newsMark{told: v.seq, dismissed: v.seq}
	}
	var numbers []int64
	for _, field := range fields[1:] {
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil || n > v.seq { // as after a restore
			n = v.seq
		}
		numbers = append(numbers, n)
	}
	return newsMark{numbers[0], numbers[1], numbers[2:]}
}

func (v *visit) keepNewsMark(mark newsMark) {
	fields := []string{v.actor.ID}
	for _, n := range append([]int64{mark.told, mark.dismissed}, mark.read[max(0, len(mark.read)-mostRead):]...) {
		fields = append(fields, strconv.FormatInt(n, 10))
	}
	v.remember(newsCookie, strings.Join(fields, "."))
}
