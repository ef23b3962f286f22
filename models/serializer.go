package models

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"gorm.io/gorm/schema"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func init() {
	schema.RegisterSerializer("spec", tagged[spec.Spec, spec.Kind]{spec.Spec.Kind, spec.New})
	schema.RegisterSerializer("params", tagged[infra.Params, infra.Type]{infra.Params.Type, infra.NewParams})
}

// tagged stores a field of interface type T as JSON, beside the name of its concrete type.
type tagged[T any, Tag ~string] struct {
	tagOf func(T) Tag
	blank func(Tag) T
}

type envelope[Tag ~string, Value any] struct {
	Tag   Tag   `json:"is"`
	Value Value `json:"value"`
}

func (t tagged[T, Tag]) Value(_ context.Context, _ *schema.Field, _ reflect.Value, field any) (any, error) {
	value, ok := field.(T)
	if !ok {
		return nil, nil //nolint:nilnil // a nil interface is stored as NULL
	}
	encoded, err := json.Marshal(envelope[Tag, T]{t.tagOf(value), value})
	return string(encoded), err
}

func (t tagged[T, Tag]) Scan(ctx context.Context, field *schema.Field, row reflect.Value, column any) error {
	text, ok := column.(string)
	if !ok {
		return nil
	}
	var stored envelope[Tag, json.RawMessage]
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return err
	}
	value := any(t.blank(stored.Tag))
	if value == nil {
		return fmt.Errorf("%s holds the unknown type %q", field.DBName, stored.Tag)
	}
	field.ReflectValueOf(ctx, row).Set(reflect.ValueOf(value))
	return json.Unmarshal(stored.Value, value)
}
