package provider

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/e2e/promised"
	"github.com/slipway-portal/slipway/models/spec"
)

// This is what fails for a new field whose name is reserved or taken, or whose type has no attribute.
func TestEveryKindHasASoundSchema(t *testing.T) {
	answer, err := providerserver.NewProtocol6(New())().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range answer.Diagnostics {
		t.Errorf("%s: %s", fault.Summary, fault.Detail)
	}
	for _, kind := range spec.Kinds() {
		if answer.ResourceSchemas["slipway_"+string(kind)] == nil {
			t.Errorf("there is no slipway_%s", kind)
		}
	}
}

func TestPromisedAttributesStay(t *testing.T) {
	answer, err := providerserver.NewProtocol6(New())().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	lines := attributeLines("provider", answer.Provider.ValueType())
	for name, schema := range answer.ResourceSchemas {
		lines = append(lines, attributeLines(name, schema.ValueType())...)
	}
	promised.Keep(t, "attributes", lines)
}

func attributeLines(at string, of tftypes.Type) (lines []string) {
	switch of := of.(type) {
	case tftypes.Object:
		for name, attribute := range of.AttributeTypes {
			lines = append(lines, attributeLines(at+"."+name, attribute)...)
		}
		return lines
	case tftypes.List:
		return attributeLines(at+"[]", of.ElementType)
	default:
		return []string{at + " " + strings.ReplaceAll(of.String(), "tftypes.", "")}
	}
}

func TestTraitsNameOnlyWhatTheirKindsHave(t *testing.T) {
	for kind, traits := range traitsOf {
		fields := slices.Clone(traits.fixed)
		for output, source := range traits.sources {
			if fields = append(fields, source.fields...); !slices.Contains(spec.OutputsOf(kind), output) && !slices.Contains(readOnly, output) {
				t.Errorf("%s has no output %s", kind, output)
			}
		}
		for _, field := range fields {
			if form.Of(kind).Attributes[field] == nil {
				t.Errorf("%s has no field %s", kind, field)
			}
		}
	}
}
