package simcloud

import (
	"cmp"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/e2e/promised"
)

// The journal holds rows under their Go names, and a portal with no cloud has nothing else.
func TestPromisedJournalIsRead(t *testing.T) {
	s := newState(Options{Now: time.Now})
	var lines []string
	for name, table := range s.tables {
		lines = append(lines, savedFields(name, table.(interface{ rowType() reflect.Type }).rowType())...)
	}
	for name := range s.steps {
		lines = append(lines, "step "+name)
	}
	promised.Keep(t, "journal", append(lines, savedFields(stepLandCall, reflect.TypeFor[lateCall]())...))
}

func (*table[T]) rowType() reflect.Type { return reflect.TypeFor[T]() }

func savedFields(at string, of reflect.Type) (lines []string) {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		return savedFields(at, of.Elem())
	case kind != reflect.Struct || of.PkgPath() != reflect.TypeFor[state]().PkgPath():
		return []string{at + " " + kind.String()}
	}
	for _, field := range reflect.VisibleFields(of) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && !field.Anonymous {
			lines = append(lines, savedFields(at+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return lines
}
