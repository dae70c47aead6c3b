package image_test

import (
	"os"
	"testing"

	"go.yaml.in/yaml/v2"

	"github.com/chartpack/chartpack/internal/manifest/image"
)

func TestImageVectors(t *testing.T) {
	var vectors []struct {
		Text            string
		image.Reference `yaml:",inline"`
	}
	text, err := os.ReadFile("../../../testdata/vectors/images.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(text, &vectors)
	}
	if err != nil || len(vectors) == 0 {
		t.Fatalf("read %d vectors: %v", len(vectors), err)
	}
	for _, v := range vectors {
		if got := image.Parse(v.Text); got != v.Reference || got.String() != v.Text {
			t.Errorf("%s parses as %#v, want %#v", v.Text, got, v.Reference)
		}
	}
}
