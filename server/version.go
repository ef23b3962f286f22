package server

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
)

// release is set by `make dist` and the Dockerfile.
var release string

// version is the release's, or else what the go command noted of the module or the checkout.
func version() string {
	if release != "" {
		return release
	}
	if info, known := debug.ReadBuildInfo(); known && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Fprintf(os.Stdout, "slipway %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
