package client_test

import (
	"go/types"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/e2e/promised"
)

func TestPromisedDeclarationsStay(t *testing.T) {
	var lines []string
	for _, object := range slices.Concat(promised.Declarations(t, "."), promised.Declarations(t, "../models/spec")) {
		name := object.Pkg().Name() + "." + object.Name()
		if _, isType := object.(*types.TypeName); isType {
			lines = append(lines, typeLines(name, object.Type())...)
		} else {
			lines = append(lines, name+" "+spell(object.Type()))
		}
	}
	promised.Keep(t, "go", lines)
}

func typeLines(name string, of types.Type) []string {
	lines := fieldLines(name, of)
	switch shape := of.Underlying().(type) {
	case *types.Struct:
		lines = append(lines, name+" struct")
	default: // whole, since an interface cannot gain a method either
		lines = append(lines, name+" "+spell(shape))
	}
	for method := range types.NewMethodSet(types.NewPointer(of)).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+spell(method.Type()))
		}
	}
	return lines
}

func fieldLines(name string, of types.Type) (lines []string) {
	structure, ok := of.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range structure.Fields() {
		if _, unnamed := field.Type().(*types.Struct); unnamed && field.Exported() {
			lines = append(lines, fieldLines(name+"."+field.Name(), field.Type())...)
		} else if field.Exported() {
			lines = append(lines, name+"."+field.Name()+" "+spell(field.Type()))
		} else if field.Embedded() {
			lines = append(lines, fieldLines(name, field.Type())...)
		}
	}
	return lines
}

// spell leaves out the names of a function's parameters, which may change.
func spell(of types.Type) string {
	if f, ok := of.(*types.Signature); ok {
		of = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(of, (*types.Package).Name)
}

func unnamed(list *types.Tuple) *types.Tuple {
	var bare []*types.Var
	for v := range list.Variables() {
		bare = append(bare, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewTuple(bare...)
}
