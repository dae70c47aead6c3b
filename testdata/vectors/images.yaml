# How an image reference splits. Go's image.Parse and the chart's image helpers must agree on every case.
# A part that is left out is empty.

# No registry.
- {text: nginx, repository: nginx}
- {text: 'nginx:1.27', repository: nginx, tag: '1.27'}
- {text: 'redis:7', repository: redis, tag: '7'}
- {text: library/nginx, repository: library/nginx}
- {text: 'acme/team/web:V1_rc.2-x', repository: acme/team/web, tag: V1_rc.2-x}
- {text: 'my.app:1', repository: my.app, tag: '1'}
- {text: 'localhost:5000', repository: localhost, tag: '5000'}
- {text: localhost, repository: localhost}
- {text: localhosts/web, repository: localhosts/web}
- {text: acme/web.v2, repository: acme/web.v2}

# The first part is a registry if it has a dot, a port or a capital, or is localhost.
- {text: example.com/web, registry: example.com, repository: web}
- {text: 'example.com/a/b/web:1', registry: example.com, repository: a/b/web, tag: '1'}
- {text: 'host:5000/web', registry: 'host:5000', repository: web}
- {text: 'host:5000/web:5000', registry: 'host:5000', repository: web, tag: '5000'}
- {text: localhost/web, registry: localhost, repository: web}
- {text: 'localhost:5000/web:dev', registry: 'localhost:5000', repository: web, tag: dev}
- {text: 'Registry/web:1', registry: Registry, repository: web, tag: '1'}
- {text: '192.0.2.1:5000/web:1', registry: '192.0.2.1:5000', repository: web, tag: '1'}
- {text: '[2001:db8::1]:5000/web:1', registry: '[2001:db8::1]:5000', repository: web, tag: '1'}
- {text: example.com/example.com/web, registry: example.com, repository: example.com/web}

# Digests.
- {text: 'web@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef', repository: web, digest: 'sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
- {text: 'web:1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef', repository: web, tag: '1', digest: 'sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
- {text: 'host:5000/web@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef', registry: 'host:5000', repository: web, digest: 'sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
- {text: 'host:5000/a/web:1.0@sha512:abc', registry: 'host:5000', repository: a/web, tag: '1.0', digest: 'sha512:abc'}
