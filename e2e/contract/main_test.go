package contract

import (
	"os"
	"testing"

	"github.com/slipway-portal/slipway/e2e/labturn"
)

func TestMain(m *testing.M) { os.Exit(labturn.Run(m.Run)) }
