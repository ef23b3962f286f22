package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/slipway-portal/slipway/client"
)

// login is what `slipway login` stores.
type login struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Team  string `json:"team,omitempty"`
}

// filledFrom adds what is missing. The stored token, and the team that goes with it, are only for
// the portal that they were stored for.
func (l login) filledFrom(stored login) login {
	l.URL = cmp.Or(l.URL, stored.URL)
	if l.Token != "" {
		return l
	}
	if portal, err := client.New(client.Config{URL: l.URL, Token: stored.Token}); err == nil && portal.URL() == stored.URL {
		l.Token, l.Team = stored.Token, cmp.Or(l.Team, stored.Team)
	}
	return l
}

func loginPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "slipway", "login.json"), err
}

// readLogin returns an empty login if none is stored.
func readLogin() (stored login, err error) {
	path, err := loginPath()
	if err != nil {
		return stored, nil //nolint:nilerr // with no home, nothing can have been stored
	}
	text, err := os.ReadFile(path) //nolint:gosec // the user's own file
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return stored, nil
	case err == nil && json.Unmarshal(text, &stored) != nil:
		return stored, fmt.Errorf("%s is damaged: run `slipway login` again", path)
	}
	return stored, err
}

// store replaces the file whole, with one that only its owner can read.
func (l login) store() (path string, err error) {
	if path, err = loginPath(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "login-*")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(l), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}
