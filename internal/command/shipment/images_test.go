package shipment

import "testing"

func TestWhichImagesFloat(t *testing.T) {
	for text, floats := range map[string]bool{
		"busybox": true, "example.com:5000/web": true, "web:latest": true, "web:main": true, "web:latest-alpine": true,
		"controller:v1": true, "ko://example.com/cmd/web": true,
		"web:1.2.3": false, "web:1.2.3-dev": false, "web:latest@sha256:abc": false, "example.com/controller:v1": false, "stand-in-image": false,
	} {
		if got := whyFloating(text); (got != "") != floats {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
