// Package form presents a kind's spec as Terraform attributes. It works by reflection, and knows no kind.
//
// The portal keeps a spec in canonical form, while Terraform wants its state to repeat the
// configuration to the letter. So values keep the user's spelling, and are compared by meaning.
package form

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/models/spec"
)

// Form is what can be edited of a resource: its spec, its description and its labels.
type Form struct {
	Attributes map[string]schema.Attribute

	kind  spec.Kind
	types map[string]tftypes.Type
	// twinned names the fields that have a hidden twin.
	twinned []string
}

// Of derives the form of a kind. It panics at a field of a type that it has no attribute for.
func Of(kind spec.Kind) *Form {
	f := &Form{kind: kind, types: map[string]tftypes.Type{}, Attributes: attributesOf(reflect.TypeOf(spec.New(kind)).Elem())}
	for name, attribute := range f.Attributes {
		if _, free := attribute.(schema.DynamicAttribute); free && attribute.IsSensitive() {
			f.twinned = append(f.twinned, name)
		}
	}
	for _, name := range f.twinned {
		f.Attributes[hidden+name] = schema.DynamicAttribute{
			Optional: true, Computed: true, Sensitive: true, Description: "More " + name + ", which no plan shows",
		}
		f.Attributes[name] = schema.DynamicAttribute{Optional: true, Computed: true, Description: f.Attributes[name].GetDescription()}
	}
	f.Attributes["description"] = schema.StringAttribute{Optional: true, Computed: true, Description: "One line, for people"}
	f.Attributes["labels"] = schema.MapAttribute{ElementType: types.StringType, Optional: true, Computed: true, Description: "To find it by"}
	for name, attribute := range f.Attributes {
		f.types[name] = attribute.GetType().TerraformType(context.Background())
	}
	return f
}

func attributesOf(structure reflect.Type) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	for name, field := range fieldsOf(structure) {
		attributes[name] = attributeOf(field)
	}
	return attributes
}

func fieldsOf(structure reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(structure) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

// An optional attribute is also computed, only so that a plan may keep a default that an import has spelt out.
func attributeOf(field reflect.StructField) schema.Attribute {
	optional, secret, doc := strings.Contains(field.Tag.Get("json"), ",omit"), field.Tag.Get("secret") != "", describe(field.Tag)
	switch t := indirect(field.Type); {
	case t.Kind() == reflect.Struct:
		return schema.SingleNestedAttribute{
			Attributes: attributesOf(t), Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc,
		}
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return schema.ListNestedAttribute{
			NestedObject: schema.NestedAttributeObject{Attributes: attributesOf(t.Elem())},
			Required:     !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc,
		}
	case t.Kind() == reflect.Slice:
		return schema.ListAttribute{
			ElementType: scalarOf(t.Elem()), Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc,
		}
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Interface:
		return schema.DynamicAttribute{Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc}
	case t.Kind() == reflect.Map:
		return schema.MapAttribute{
			ElementType: scalarOf(t.Elem()), Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc,
		}
	case scalarOf(t) == types.BoolType:
		return schema.BoolAttribute{Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc}
	case scalarOf(t) == types.Int64Type:
		return schema.Int64Attribute{Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc}
	default:
		return schema.StringAttribute{Required: !optional, Optional: optional, Computed: optional, Sensitive: secret, Description: doc}
	}
}

func scalarOf(t reflect.Type) attr.Type {
	switch t.Kind() {
	case reflect.String:
		return types.StringType
	case reflect.Bool:
		return types.BoolType
	case reflect.Int, reflect.Int64:
		return types.Int64Type
	default:
		panic(fmt.Sprintf("form: no attribute for a field of type %v", t))
	}
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// describe only tells of the bounds. The spec's own validation holds a value to them.
func describe(tag reflect.StructTag) string {
	sentences := []string{tag.Get("doc")}
	for _, bound := range [][2]string{{"enum", "One of "}, {"minimum", "At least "}, {"maximum", "At most "}} {
		if value := tag.Get(bound[0]); value != "" {
			sentences = append(sentences, bound[1]+strings.ReplaceAll(value, ",", ", "))
		}
	}
	return strings.TrimPrefix(strings.Join(sentences, ". "), ". ")
}
