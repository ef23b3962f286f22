package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}

func capital(text string) string {
	first := initial(text)
	return strings.ToUpper(first) + text[len(first):]
}

// sentence makes a sentence of a fault, which is written to follow its field's location. One that
// starts with a name keeps that name's letter case.
func sentence(label, fault string) string {
	switch first, _, _ := strings.Cut(fault, " "); {
	case slices.Contains([]string{"is", "has", "must", "cannot", "holds", "does", "was", "needs"}, first):
		fault = label + " " + fault
	case slices.Contains([]string{"a", "the", "this", "only", "more"}, first):
		fault = capital(fault)
	}
	if strings.HasSuffix(fault, "?") || strings.HasSuffix(fault, ".") {
		return fault
	}
	return fault + "."
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func memory(mb int) string {
	if mb > 0 && mb < 1024 {
		return fmt.Sprintf("%d MB", mb)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(mb)/1024), ".0") + " GB"
}

func storage(gb int) string {
	if gb >= 10*1024 {
		return fmt.Sprintf("%d TB", gb/1024)
	}
	return fmt.Sprintf("%d GB", gb)
}

// figure writes a number for a form, where 0 is none.
func figure(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
