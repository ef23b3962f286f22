package blueprint

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

//go:embed builtin
var builtinFiles embed.FS

// Catalog is the blueprints that new environments can be made from, by name.
type Catalog map[string]*Blueprint

// Builtin returns the blueprints that Slipway comes with. The catalog is shared.
var Builtin = sync.OnceValue(func() Catalog {
	catalog := Catalog{}
	files, _ := fs.Glob(builtinFiles, "builtin/*")
	for _, file := range files {
		source, _ := builtinFiles.ReadFile(file)
		b, err := Reopen(nameOf(file), source) // a test has checked it
		if err != nil {
			panic(err)
		}
		catalog[b.Name] = b
	}
	return catalog
})

// Load returns the built-in blueprints with those of a folder, which take the place of their
// namesakes. The error tells of all that is wrong with any.
func Load(dir string) (Catalog, error) {
	files, err := FilesIn(dir)
	if err != nil {
		return nil, err
	}
	catalog := maps.Clone(Builtin())
	var errs []error
	for _, file := range files {
		if b, err := ReadFile(file); err != nil {
			errs = append(errs, err)
		} else {
			catalog[b.Name] = b
		}
	}
	return catalog, errors.Join(errs...)
}

// FilesIn lists the blueprints of a folder: its .yaml and .yml files, apart from hidden ones, which
// editors and Kubernetes leave there.
func FilesIn(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	named := map[string]string{}
	for _, entry := range entries {
		file := entry.Name()
		if ext := strings.ToLower(filepath.Ext(file)); ext != ".yaml" && ext != ".yml" || strings.HasPrefix(file, ".") || entry.IsDir() {
			continue
		}
		if other, twice := named[nameOf(file)]; twice {
			return nil, fmt.Errorf("%s: %s and %s would both be the blueprint %s", dir, other, file, nameOf(file))
		}
		named[nameOf(file)], files = file, append(files, filepath.Join(dir, file))
	}
	return files, err
}

// ReadFile reads and checks the blueprint that is named as its file is.
func ReadFile(path string) (*Blueprint, error) {
	source, err := os.ReadFile(path) //nolint:gosec // the operator's own path
	if err != nil {
		return nil, err
	}
	b, err := Read(nameOf(path), source)
	if mistakes, ok := errors.AsType[*CheckError](err); ok {
		mistakes.File = path
	}
	return b, err
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Sorted lists the blueprints by name.
func (c Catalog) Sorted() []*Blueprint {
	return slices.SortedFunc(maps.Values(c), func(a, b *Blueprint) int { return cmp.Compare(a.Name, b.Name) })
}
