package api

import (
	"fmt"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/server/problem"
	"github.com/slipway-portal/slipway/web/address"
)

const (
	jsonType = "application/json"
	yamlType = "application/yaml"

	description = "A self-service portal for OpenStack. Left out is /admin/profiles/{name}, which is for Go's pprof."
)

func config() huma.Config {
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[huma.ErrorModel](), reflect.TypeFor[problem.Problem]())
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Slipway", Version: "1", Description: description},
			Components: &huma.Components{
				Schemas:         schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
			},
			OnAddOperation: []huma.AddOpFunc{describe},
		},
		Formats:      map[string]huma.Format{jsonType: huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat},
		Transformers: []huma.Transformer{restate},
	}
}

func (a *api) serveOpenAPI(c *gin.Context) {
	document := *a.huma.OpenAPI()
	document.Servers = []*huma.Server{{URL: address.Path(c.Request.Context(), root)}}
	c.JSON(http.StatusOK, &document)
}

// operation describes a route, with the parameters that admit reads.
func (r route) operation(tag string) huma.Operation {
	op := huma.Operation{
		OperationID: r.id, Summary: r.summary, Description: r.gate.String(), Tags: []string{tag},
		Method: r.method, Path: r.path, DefaultStatus: r.status, Metadata: map[string]any{"route": r},
	}
	if !r.gate.public {
		op.Security = []map[string][]string{{"bearer": {}}}
	}
	param := func(applies bool, in, name, doc string) {
		if applies {
			op.Parameters = append(op.Parameters, &huma.Param{
				Name: name, In: in, Description: doc, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString},
			})
		}
	}
	param(r.gate.team != "", "path", "team", "A team's name")
	param(r.gate.request != "", "path", "request", "A request's ID")
	param(r.tracked, "header", "Prefer", fmt.Sprintf("wait=N holds the answer until the request ends, for N seconds and %d at most", maxWaitSeconds))
	param(r.held, "header", "Prefer", fmt.Sprintf("wait=N holds an empty list until it has an item, for N seconds and %d at most", maxWaitSeconds))
	param(r.method != http.MethodGet, "header", idempotencyHeader, "For a day, a repeat of this call does nothing twice")
	return op
}

// describe adds what huma cannot tell from a handler's types. It runs once huma has seen that the
// route has no body for it to read.
func describe(document *huma.OpenAPI, op *huma.Operation) {
	r, _ := op.Metadata["route"].(route)
	schemaOf := func(value any) *huma.Schema {
		return document.Components.Schemas.Schema(reflect.TypeOf(value), true, "")
	}
	if r.body != nil {
		body := &huma.MediaType{Schema: schemaOf(r.body)}
		op.RequestBody = &huma.RequestBody{
			Required: len(document.Components.Schemas.SchemaFromRef(body.Schema.Ref).Required) > 0,
			Content:  map[string]*huma.MediaType{jsonType: body, yamlType: body},
		}
	}
	if r.bundled {
		op.RequestBody.Content[bundleType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeArray, Items: schemaOf(r.body)}}
	}
	if !r.tracked || r.method == http.MethodGet {
		return
	}
	over, request := op.Responses["200"], schemaOf(requestView{})
	over.Description, over.Content[jsonType].Schema = "The request is over", request
	if r.gate.team != "" {
		over.Description += ", or this is the plan of a dry run"
		over.Content[jsonType].Schema = &huma.Schema{OneOf: []*huma.Schema{request, schemaOf(intake.Plan{})}}
	}
	op.Responses["202"] = &huma.Response{
		Description: "The request is stored, and work remains",
		Headers:     over.Headers, Content: map[string]*huma.MediaType{jsonType: {Schema: request}},
	}
	if r.method == http.MethodDelete {
		op.Responses["204"] = &huma.Response{Description: "There is no such resource"}
	}
}
