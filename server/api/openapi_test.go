package api_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	p := newPortal(t)
	document := p.anonymous().get("/openapi.json").lacks("$schema").
		has("openapi", "3.1.0").has("servers.0.url", "/slipway/api/v1").has("components.securitySchemes.bearer.scheme", "bearer")
	parameter := regexp.MustCompile(`:(\w+)`)
	for _, route := range p.router.Routes() {
		if strings.HasSuffix(route.Path, "/openapi.json") {
			continue
		}
		operation := "paths." + parameter.ReplaceAllString(strings.TrimPrefix(route.Path, "/api/v1"), "{$1}") + "." + strings.ToLower(route.Method)
		document.has(operation+".responses.default.content.application/problem+json.schema.$ref", "#/components/schemas/Problem")
		declared, _ := document.at(operation + ".parameters.*.name").([]any)
		for _, match := range parameter.FindAllStringSubmatch(route.Path, -1) {
			if !slices.Contains(declared, any(match[1])) {
				t.Errorf("%s does not declare %s", operation, match[1])
			}
		}
	}
	for _, match := range regexp.MustCompile(`"#/(components/schemas/\w+)"`).FindAllStringSubmatch(document.Body.String(), -1) {
		if !strings.Contains(document.Body.String(), `"`+path.Base(match[1])+`":{`) {
			t.Errorf("%s is not defined", match[1])
		}
	}
}

func TestOpenAPIHasEachAction(t *testing.T) {
	p := newPortal(t)
	var all []any
	for _, action := range models.Actions {
		all = append(all, string(action))
	}
	asked := all[:2+len(models.AskedActions)]
	p.get("/openapi.json").has("components.schemas.Request.properties.action.enum", all).
		has("components.schemas.RequestBody.properties.action.enum", asked).
		has("paths./teams/{team}/requests.post.parameters.3.schema.enum", asked)
}

func TestOpenAPIHasEachKindsSpec(t *testing.T) {
	document := newPortal(t).get("/openapi.json")
	var kinds []any
	for _, kind := range spec.Kinds() {
		kinds = append(kinds, string(kind))
	}
	for _, name := range []string{"Resource", "ResourceBody", "PutBody"} {
		document.has("components.schemas."+name+".anyOf.*.properties.kind.enum.0", kinds)
	}
	document.has("components.schemas.ServerSpec.required", []any{"flavor", "network"}).
		has("components.schemas.Request.properties.error.anyOf.1.type", "null").
		has("paths./teams/{team}/requests.post.requestBody.content.application/yaml.schema.$ref", "#/components/schemas/RequestBody").
		has("paths./teams/{team}/requests.post.responses.202.content.application/json.schema.$ref", "#/components/schemas/Request")
}

func TestOpenAPIGroupsRoutesBySubject(t *testing.T) {
	newPortal(t).get("/openapi.json").
		has("paths./status/{key}.get.tags", []any{"requests"}).
		has("paths./teams/{team}/resources/{name}/diagnosis.get.tags", []any{"resources"}).
		has("paths./teams/{team}/webhooks/{id}/deliveries.get.tags", []any{"webhooks"})
}

func TestOpenAPILetsOnlyAnswersGainFields(t *testing.T) {
	document := newPortal(t).get("/openapi.json")
	for name, closed := range map[string]bool{
		"Request": false, "RequestList": false, "Progress": false, "Flavor": false, "AuditEntry": false, "Problem": false,
		"RequestBody": true, "ResourceBody": true, "ServerSpec": true, "Rule": true, "TeamPatch": true,
	} {
		schema, _ := document.at("components.schemas." + name).(map[string]any)
		if schema == nil || (schema["additionalProperties"] == false) != closed {
			t.Errorf("%s is %v, and closed should be %t", name, schema, closed)
		}
	}
}
