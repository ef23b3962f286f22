package spec

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// HoldsSecret reports whether a spec or an object's params have, at any depth, a value in a field
// tagged `secret:"true"`. That tag is all it takes to have a field sealed, and kept from viewers.
// A URL that is tagged `secret:"query"` is secret from its question mark on, where a signature goes.
func HoldsSecret(value any) bool { return holdsSecret(reflect.ValueOf(value)) }

// Redacted returns the spec without its secrets, for those who may not see them.
func Redacted(s Spec) Spec {
	if !HoldsSecret(s) {
		return s
	}
	public := New(s.Kind())
	reflect.ValueOf(public).Elem().Set(withoutSecrets(reflect.ValueOf(s).Elem()))
	return public
}

// withoutSecrets returns a copy that shares with the original only what holds no secret.
func withoutSecrets(v reflect.Value) reflect.Value {
	if !canHoldSecret(v.Type()) || v.IsZero() {
		return v
	}
	public := reflect.New(v.Type()).Elem()
	switch v.Kind() {
	case reflect.Pointer:
		public.Set(reflect.New(v.Type().Elem()))
		public.Elem().Set(withoutSecrets(v.Elem()))
	case reflect.Slice:
		for i := range v.Len() {
			public.Set(reflect.Append(public, withoutSecrets(v.Index(i))))
		}
	case reflect.Map:
		public.Set(reflect.MakeMap(v.Type()))
		for key, item := range v.Seq2() {
			public.SetMapIndex(key, withoutSecrets(item))
		}
	default:
		public.Set(v)
		for _, field := range secretFields(v.Type()) {
			switch from, to := v.Field(field.index), public.Field(field.index); field.tag {
			case "":
				to.Set(withoutSecrets(from))
			case inQuery:
				address, _, _ := strings.Cut(from.String(), "?")
				to.SetString(address)
			default:
				to.SetZero()
			}
		}
	}
	return public
}

func holdsSecret(v reflect.Value) bool {
	if !v.IsValid() || !canHoldSecret(v.Type()) {
		return false
	}
	switch v.Kind() {
	case reflect.Pointer:
		return holdsSecret(v.Elem())
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			if holdsSecret(item) {
				return true
			}
		}
		return false
	default:
		return slices.ContainsFunc(secretFields(v.Type()), func(field secretField) bool {
			switch value := v.Field(field.index); field.tag {
			case "":
				return holdsSecret(value)
			case inQuery:
				return strings.Contains(value.String(), "?")
			default:
				return !value.IsZero()
			}
		})
	}
}

func canHoldSecret(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return canHoldSecret(t.Elem())
	default:
		return t.Kind() == reflect.Struct && len(secretFields(t)) > 0
	}
}

// secretField is a field that is tagged, or that has such a field inside.
type secretField struct {
	index int
	tag   string
}

const inQuery = "query"

var secretFieldsByType sync.Map

// secretFields takes a struct that does not contain itself.
func secretFields(t reflect.Type) []secretField {
	if known, ok := secretFieldsByType.Load(t); ok {
		return known.([]secretField)
	}
	var fields []secretField
	for i := range t.NumField() {
		field := t.Field(i)
		if tag := field.Tag.Get("secret"); tag != "" || field.IsExported() && canHoldSecret(field.Type) {
			fields = append(fields, secretField{i, tag})
		}
	}
	secretFieldsByType.Store(t, fields)
	return fields
}
