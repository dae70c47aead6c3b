package chart_test

import (
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

const emptyPassword = `
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: home}
spec:
  containers: [{name: app, image: "web:1.0", env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]
---
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: home}, stringData: {username: root, password: ""}}
`

func TestTheModeValueAsksForAnEmptyKey(t *testing.T) {
	t.Parallel()
	b := build(t, emptyPassword, chart.Options{Secrets: secretModes("Secret/db", "value")})
	wantText(t, b.file("values.yaml"), "secrets:", `password: ""`, `username: ""`)
	b.expectRefusal("secrets: {db: {stringData: {username: root}}}", "secrets.db.stringData.password is required")
	b.expect("secrets: {db: {stringData: {username: root, password: mine}}}", fields{"Secret/db stringData": "{username: root, password: mine}"})
}

func TestTheReadmeTellsOfASeededSecret(t *testing.T) {
	t.Parallel()
	b := build(t, emptyPassword, chart.Options{Secrets: secretModes("Secret/db", "keep")})
	b.expect("", fields{"Secret/db stringData": `{username: root, password: ""}`})
	wantText(t, b.file("README.md"), "A program writes to", "Secret/db", "RespectIgnoreDifferences=true")
}
