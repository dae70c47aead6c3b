package chart_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func TestAnUnwritableTemporaryFolderIsNotBlamedOnTheStarter(t *testing.T) {
	set, absent := load(t, "-", deployment), filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	_, err := tryBuild(t, set, chart.Options{})
	if err == nil || !strings.HasSuffix(err.Error(), "to a writable folder") {
		t.Errorf("got %v", err)
	}
}
