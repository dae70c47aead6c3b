package git

import (
	"net/url"
	"strings"
)

// Remote is where a remote's address points.
type Remote struct {
	// Host is empty for a local repository. It has no port.
	Host string
	// Path has no ".git" and no slash at either end.
	Path string
}

// ParseRemote reads a URL, an scp-like address (git@host:path) or a local path.
func ParseRemote(address string) Remote {
	var remote Remote
	host, rest, hasColon := strings.Cut(address, ":")
	switch {
	case strings.Contains(address, "://"):
		if parsed, err := url.Parse(address); err == nil {
			remote = Remote{Host: parsed.Hostname(), Path: parsed.Path}
		}
	case hasColon && len(host) > 1 && !strings.ContainsAny(host, `/\`): // One letter is a Windows drive.
		remote = Remote{Host: host[strings.LastIndex(host, "@")+1:], Path: rest}
	default:
		remote.Path = strings.ReplaceAll(address, `\`, "/")
	}
	remote.Host = strings.ToLower(remote.Host)
	remote.Path = strings.Trim(strings.TrimSuffix(strings.TrimRight(remote.Path, "/"), ".git"), "/")
	return remote
}
