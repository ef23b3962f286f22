package models

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"gorm.io/gorm/schema"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/keyring"
	"github.com/slipway-portal/slipway/models/spec"
)

func init() {
	schema.RegisterSerializer("spec", tagged[spec.Spec, spec.Kind]{spec.Spec.Kind, spec.New})
	schema.RegisterSerializer("params", tagged[infra.Params, infra.Type]{infra.Params.Type, infra.NewParams})
	schema.RegisterSerializer("secret", sealedText{always: true})
	schema.RegisterSerializer("digest", sealedText{})
}

// tagged stores a field of interface type T as JSON, beside the name of its concrete type. If it
// holds a secret, all of that is sealed.
type tagged[T any, Tag ~string] struct {
	tagOf func(T) Tag
	blank func(Tag) T
}

type envelope[Tag ~string, Value any] struct {
	Tag   Tag   `json:"is"`
	Value Value `json:"value"`
}

func (t tagged[T, Tag]) Value(ctx context.Context, field *schema.Field, row reflect.Value, held any) (any, error) {
	value, ok := held.(T)
	if !ok {
		return nil, nil //nolint:nilnil // a nil interface is stored as NULL
	}
	encoded, err := json.Marshal(envelope[Tag, T]{t.tagOf(value), value})
	if err != nil || !spec.HoldsSecret(value) {
		return string(encoded), err
	}
	return seal(ctx, field, row, encoded)
}

func (tagged[T, Tag]) seals(_ reflect.Value, held any) bool { return spec.HoldsSecret(held) }

func (t tagged[T, Tag]) Scan(ctx context.Context, field *schema.Field, row reflect.Value, column any) error {
	text, ok := column.(string)
	if !ok {
		return nil
	}
	encoded, err := unseal(ctx, field, row, text)
	if err != nil {
		return err
	}
	// Only Value writes the envelope, so it is cut off, which saves parsing the value twice.
	tag, rest, found := bytes.Cut(bytes.TrimPrefix(encoded, []byte(`{"is":"`)), []byte(`","value":`))
	if !found {
		return fmt.Errorf("%s does not name its type", field.DBName)
	}
	value := any(t.blank(Tag(tag)))
	if value == nil {
		return fmt.Errorf("%s holds the unknown type %q", field.DBName, tag)
	}
	field.ReflectValueOf(ctx, row).Set(reflect.ValueOf(value))
	return json.Unmarshal(bytes.TrimSuffix(rest, []byte("}")), value)
}

// sealedText stores a string that is either a secret, or a digest. A digest is sealed if its row
// says that it is of a secret: whoever has it can test guesses.
type sealedText struct{ always bool }

func (s sealedText) seals(row reflect.Value, held any) bool {
	if reflect.ValueOf(held).IsZero() {
		return false
	}
	return s.always || reflect.Indirect(row).Addr().Interface().(interface{ digestsSecret() bool }).digestsSecret()
}

func (o *Object) digestsSecret() bool  { return spec.HoldsSecret(o.Params) }
func (r *receipt) digestsSecret() bool { return r.secret }

func (s sealedText) Value(ctx context.Context, field *schema.Field, row reflect.Value, held any) (any, error) {
	text := reflect.ValueOf(held).String()
	if !s.seals(row, held) {
		return text, nil
	}
	return seal(ctx, field, row, []byte(text))
}

func (s sealedText) Scan(ctx context.Context, field *schema.Field, row reflect.Value, column any) error {
	text, _ := column.(string)
	if keyring.IsSealed(text) {
		plain, err := unseal(ctx, field, row, text)
		if err != nil {
			return err
		}
		text = string(plain)
	} else if s.always && text != "" {
		return fmt.Errorf("%s.%s holds a secret that is not sealed", field.Schema.Table, field.DBName)
	}
	field.ReflectValueOf(ctx, row).SetString(text)
	return nil
}
