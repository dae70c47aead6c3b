package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// Load reads and checks the config at path.
func Load(path string) (*Config, error) {
	data, err := textfile.ReadFile(path, textfile.MaxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; fix the path, or write one with \"chartpack init\"", path)
	} else if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse checks data as the config at path.
func Parse(path string, data []byte) (*Config, error) {
	if err := textfile.CheckEncoding(path, data); err != nil {
		return nil, err
	}
	text := textfile.Decode(data)
	root, err := onlyDocument(path, text)
	if err != nil {
		return nil, err
	}
	config := &Config{File: path}
	if err := (&decoder{file: path}).decode(root, reflect.ValueOf(config).Elem(), "the file", ""); err != nil {
		return nil, err
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	return config, nil
}

func onlyDocument(path string, text []byte) (*yaml.Node, error) {
	// The parser refuses this directive, though it reads YAML 1.2.
	text = bytes.Replace(append([]byte("\n"), text...), []byte("\n%YAML 1.2"), []byte("\n%YAML 1.1"), 1)[1:]
	if err := new(textfile.Budget).CheckSettings(path, text); err != nil {
		return nil, err
	}
	var root *yaml.Node
	for parser := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		switch err := parser.Decode(&doc); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, textfile.Errorf(path, 1, "the file is empty; start it with \"apiVersion: %s\", or remove it", APIVersion)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, textfile.YAMLError(path, text, 1, err)
		case isNull(doc.Content[0]):
		case root != nil:
			return nil, textfile.Errorf(path, doc.Line, "a second document starts here; list every chart under one \"charts\"")
		default:
			root = doc.Content[0]
		}
	}
}
