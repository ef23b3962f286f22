package cloudconfig

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
)

// files are clouds.yaml and its companions. Each is nil if there is none.
type files struct {
	clouds, secure, public *document
	// searched and skipped explain a miss: the folders, and files that were named or seen but not read.
	searched, skipped []string
}

// findFiles takes, of each sort, the first file on the search path, as the openstack command does.
func (m machine) findFiles(variables settings) (*files, error) {
	f := &files{searched: m.searchPath()}
	var errs [3]error
	f.clouds, errs[0] = f.first("clouds", m.path(variables["client_config_file"].text))
	f.secure, errs[1] = f.first("secure", m.path(variables["client_secure_file"].text))
	f.public, errs[2] = f.first("clouds-public", "")
	return f, errors.Join(errs[:]...)
}

func (m machine) searchPath() []string {
	var bases []string
	if runtime.GOOS == "darwin" {
		bases = append(bases, filepath.Join(m.home(), "Library", "Application Support"))
	}
	bases = append(bases, m.env["XDG_CONFIG_HOME"])
	if home := cmp.Or(m.env["SNAP_REAL_HOME"], m.home()); home != "" {
		bases = append(bases, filepath.Join(home, ".config"))
	}
	bases = append(bases, filepath.SplitList(cmp.Or(m.env["XDG_CONFIG_DIRS"], "/etc/xdg"))...)

	dirs := []string{cmp.Or(m.dir, ".")}
	for _, base := range append(bases, "/etc") {
		if dir := filepath.Join(base, "openstack"); base != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (f *files) first(stem, named string) (*document, error) {
	var paths []string
	if named != "" {
		paths = append(paths, named)
	}
	for _, dir := range f.searched {
		for _, suffix := range []string{".yaml", ".yml", ".json"} {
			paths = append(paths, filepath.Join(dir, stem+suffix))
		}
	}
	for _, path := range paths {
		data, err := readFile(path)
		_, unopened := errors.AsType[*fs.PathError](err)
		switch {
		case err == nil:
			return parseDocument(path, data)
		case !unopened:
			return nil, err
		case path == named || errors.Is(err, fs.ErrPermission):
			f.skipped = append(f.skipped, err.Error())
		}
	}
	return nil, nil //nolint:nilnil // Each of the files may be missing.
}
