package promised

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Declarations returns what the package in a folder exports, which reflection cannot list.
func Declarations(t *testing.T, dir string) (exported []types.Object) {
	t.Helper()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", dir).Output() //nolint:gosec // the test's own folder
	must(t, err)
	path, file, _ := strings.Cut(strings.TrimSpace(string(listed)), " ")
	open := func(string) (io.ReadCloser, error) { return os.Open(file) } //nolint:gosec // in the build cache
	compiled, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
	must(t, err)
	for _, name := range compiled.Scope().Names() {
		if token.IsExported(name) {
			exported = append(exported, compiled.Scope().Lookup(name))
		}
	}
	return exported
}
