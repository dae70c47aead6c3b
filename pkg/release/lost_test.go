package release_test

import "testing"

func TestALostIndexIsNotStartedAfresh(t *testing.T) {
	for _, destination := range []string{"pages", "github"} {
		w, old := newFixture(t, destination), packaged("web", "0.9.0")
		w.seed("web-0.9.0.tgz", string(old.Data), "web-cli-0.9.0.tgz", "no chart", "downloads/web-0.8.0.tgz", "no chart")
		w.refuse("index.yaml on the branch gh-pages is missing though web-0.9.0.tgz is there", packaged("web", "1.0.0"))
		w.publish(old, packaged("web", "1.0.0"))
		equal(t, "entries", len(w.Listed()), 2)
	}
}
