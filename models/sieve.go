package models

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A sieve's first half has a bit for each run of three bytes, and its second one for each hash of five.
// Sieves are stored, so a change to their bits needs a migration that has them all made again.
const (
	sieveHalf  = 1 << 15
	sieveBytes = 2 * sieveHalf / 8
	// So long, a process keeps the sieves that have been pruned.
	sieveMemory = time.Hour
)

// A sieve tells of a block of rows that none of them has a word, or that one may.
type sieve struct {
	// Source is the table that the block is of.
	Source string
	Block  int64
	Bits   []byte
}

func newSieve(source string, block int64, texts []string) sieve {
	s := sieve{source, block, make([]byte, sieveBytes)}
	for _, text := range texts {
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			text += " " + strings.ToLower(text) + " " + fold(text) // however a database lowers it
		}
		eachBit(text, func(bit uint64) { s.Bits[bit/8] |= 1 << (bit % 8) })
	}
	return s
}

// eachBit is blind to the case of Latin letters.
func eachBit(text string, do func(bit uint64)) {
	var three, five uint64
	for i, b := range []byte(text) {
		class := uint64(b) % 32 // a letter has its own
		if b >= '0' && b <= '9' {
			class = 0
		} else if b < '@' {
			class = 27 + uint64(b)%5
		}
		three, five = (three<<5|class)%sieveHalf, (five<<8|uint64(b|' '))%(1<<40)
		if i >= 2 {
			do(three)
		}
		if i >= 4 {
			do(sieveHalf + five*0x9e3779b97f4a7c15>>49)
		}
	}
}

// sieves are those of one table, by block. They never change, so a process reads each only once.
type sieves struct {
	list []sieve
	// since is when the first of them was read.
	since time.Time
}

func (r Reader) sieves(source string) (known sieves, err error) {
	if cached, ok := r.store.sieves.Load(source); ok && r.Time().Sub(cached.(sieves).since) < sieveMemory {
		known = cached.(sieves)
	} else {
		known.since = r.Time()
	}
	newer, err := all[sieve](r.db.Where("source = ? AND block > ?", source, known.last()).Order("block"))
	if len(newer) > 0 && err == nil {
		known.list = slices.Concat(known.list, newer)
		r.store.sieves.Store(source, known)
	}
	return known, err
}

// last is the block after which nothing has been sieved.
func (s sieves) last() int64 {
	if len(s.list) == 0 {
		return 0
	}
	return s.list[len(s.list)-1].Block
}

// blocksWith returns, in order, the blocks that may have the word as it is written or folded.
func (s sieves) blocksWith(word string) (blocks []int64) {
	var written, folded []uint64
	eachBit(word, func(bit uint64) { written = append(written, bit) })
	eachBit(fold(word), func(bit uint64) { folded = append(folded, bit) })
	for _, one := range s.list {
		if one.hasAll(folded) || one.hasAll(written) {
			blocks = append(blocks, one.Block)
		}
	}
	return blocks
}

func (s sieve) hasAll(bits []uint64) bool {
	return !slices.ContainsFunc(bits, func(bit uint64) bool { return s.Bits[bit/8]&(1<<(bit%8)) == 0 })
}
