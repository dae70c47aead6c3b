package action

import (
	"os"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/gittest"
)

func TestMain(m *testing.M) { os.Exit(gittest.Main(m)) }
