package form

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/models/spec"
)

// Check reports every fault that the spec has by itself. It says nothing until the spec is known,
// since one field may excuse another; Terraform asks again once it is.
func (f *Form) Check(values Values, report spec.Report) {
	if len(f.Unknowns(values)) > 0 || !f.checkFreeForm(values, report) {
		return
	}
	s, err := f.decode(values)
	if err != nil {
		report("", "%v", err)
		return
	}
	checkBlanks(reflect.ValueOf(s), f.plain(values), "", report)
	s.Validate(report)
}

func (f *Form) checkFreeForm(values Values, report spec.Report) (sound bool) {
	sound = true
	for name, t := range f.types {
		if data := Plain(values[name]); t.Is(tftypes.DynamicPseudoType) && data != nil && objectOf(data) == nil {
			report(name, "must be an object, such as { key = \"value\" }")
			sound = false
		}
	}
	for _, name := range f.twinned {
		_, clashes := merge(objectOf(Plain(values[name])), objectOf(Plain(values[hidden+name])))
		for _, key := range clashes {
			report(name, "has the key %q, and so does %s", key, hidden+name)
		}
	}
	return sound
}

// checkBlanks lets a struct refuse a field that is given and empty, as a request file's reader does.
// The portal cannot, because such a field is left out of what it is sent.
func checkBlanks(filled reflect.Value, given any, at string, report spec.Report) {
	switch filled = reflect.Indirect(filled); filled.Kind() {
	case reflect.Slice:
		for i := range filled.Len() {
			checkBlanks(filled.Index(i), itemOf(given, i), fmt.Sprintf("%s[%d]", at, i), report)
		}
	case reflect.Struct:
		wary, isWary := filled.Addr().Interface().(interface{ CheckBlank(field string) error })
		for name, field := range fieldsOf(filled.Type()) {
			at, given := strings.TrimPrefix(at+"."+name, "."), objectOf(given)[name]
			if text, isText := given.(string); isWary && isText && strings.TrimSpace(text) == "" {
				if err := wary.CheckBlank(name); err != nil {
					report(at, "%v", err)
				}
			}
			checkBlanks(filled.FieldByIndex(field.Index), given, at, report)
		}
	}
}

// Path leads to the attribute at a location such as "rules[0].ports", or as far towards it as there
// are attributes.
func (f *Form) Path(location string) path.Path {
	at, t := path.Empty(), tftypes.Type(tftypes.Object{AttributeTypes: f.types})
	for step := range strings.FieldsFuncSeq(location, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		object, _ := t.(tftypes.Object)
		list, isList := t.(tftypes.List)
		switch index, err := strconv.Atoi(step); {
		case object.AttributeTypes[step] != nil:
			at, t = at.AtName(step), object.AttributeTypes[step]
		case isList && err == nil:
			at, t = at.AtListIndex(index), list.ElementType
		default:
			return at
		}
	}
	return at
}
