package web_test

import (
	"bytes"
	"testing"

	"github.com/chartpack/chartpack/internal/remote/web"
)

func TestReadAllStopsAtItsLimit(t *testing.T) {
	const limit = 1 << 20
	if data, err := web.ReadAll(bytes.NewReader(make([]byte, limit)), limit); err != nil || len(data) != limit {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	body := bytes.NewReader(make([]byte, 3*limit))
	if _, err := web.ReadAll(body, limit); err == nil || body.Len() < limit {
		t.Errorf("beyond the limit: %d bytes left unread, %v", body.Len(), err)
	}
}
