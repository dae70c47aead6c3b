# The schema of the field spec.f before and after, and diff's findings.
# The API server takes value under the old schema. Under the new, it refuses it just if the case is breaking.
cases:
  - name: pattern narrowed
    old: {type: string, pattern: "^[a-z_]+$"}
    new: {type: string, pattern: "^[a-z]+$"}
    value: _
    breaking: ['schema field allows less: v1 spec.f: pattern now refuses "_"']
  - name: pattern anchored
    old: {type: string, pattern: "[0-9]+s"}
    new: {type: string, pattern: "^[0-9]+s$"}
    value: a0s
    breaking: ['schema field allows less: v1 spec.f: pattern now refuses "a0s"']
  - name: pattern widened
    old: {type: string, pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'}
    new: {type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}
    value: a-b
  - name: pattern respelled
    old: {type: string, pattern: '^(0|([0-9]+h)?([0-9]+m)?)$'}
    new: {type: string, pattern: '^(?:\d+h)?(?:\d+m)?$|^0$'}
    value: 1h5m
  - name: pattern repeats the bounds
    old: {type: string, pattern: "^a*$", minLength: 2, maxLength: 5}
    new: {type: string, pattern: "^a{2,5}$"}
    value: aaaaa
  - name: pattern fits the enum
    old: {type: string, enum: [ab, ac]}
    new: {type: string, pattern: ^a}
    value: ac
  - name: pattern misses the enum
    old: {type: string, enum: [ab, bc]}
    new: {type: string, pattern: ^a}
    value: bc
    breaking: ['schema field allows less: v1 spec.f: pattern now refuses "bc"']
  - name: pattern beside a format
    old: {type: string, format: date}
    new: {type: string, format: date, pattern: '^\d'}
    undecided: ['schema field may allow less: v1 spec.f: pattern ^\d']
  - name: pattern too hard
    old: {type: string, pattern: "^[ab]*a[ab]{24}$"}
    new: {type: string, pattern: "^[ab]*a[abc]{24}$"}
    undecided: ["schema field may allow less: v1 spec.f: pattern ^[ab]*a[abc]{24}$"]
  - name: integer becomes a quantity
    old: {type: integer}
    new: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+Mi$"}
    value: 1
  - name: number becomes a quantity
    old: {type: number}
    new: {x-kubernetes-int-or-string: true}
    value: 0.5
    breaking: ["schema field retyped: v1 spec.f: number → integer or string"]
  - name: rule added
    old: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}
    new: {type: integer, x-kubernetes-validations: [{rule: self > 0}, {rule: "self <\n  9", message: too large}]}
    value: 9
    breaking: ["validation rule added: v1 spec.f: self < 9"]
  - name: rule reworded, and another dropped
    old: {type: integer, x-kubernetes-validations: [{rule: self > 0}, {rule: self < 9}]}
    new: {type: integer, x-kubernetes-validations: [{rule: self>0, message: must be positive}]}
    value: 1
  - name: rule replaced
    old: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}
    new: {type: integer, x-kubernetes-validations: [{rule: self >= 0}]}
    undecided: ["validation rule changed: v1 spec.f: self >= 0"]
  - name: rule within a new field
    old: {type: object}
    new: {type: object, properties: {size: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}
    value: {}
  - name: rule that names a new field
    old: {type: object, properties: {a: {type: string}}}
    new: {type: object, properties: {a: {type: string}, b: {type: string}}, x-kubernetes-validations: [{rule: "!has(self.a) || !has(self.b)"}]}
    undecided: ["validation rule on a new field: v1 spec.f: !has(self.a) || !has(self.b)"]
  - name: bound made exclusive, and another added
    old: {type: integer, minimum: 0}
    new: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 5}
    value: 0
    breaking: ["schema field allows less: v1 spec.f: maximum 5", "schema field allows less: v1 spec.f: exclusiveMinimum 0"]
  - name: list becomes a set
    old: {type: array, items: {type: string}}
    new: {type: array, items: {type: string}, x-kubernetes-list-type: set}
    value: [a, a]
    breaking: ["schema field allows less: v1 spec.f: items must differ"]
  - name: list loses a key
    old: {type: array, items: &pair {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string}}}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b]}
    new: {type: array, items: *pair, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]}
    value: [{a: same, b: one}, {a: same, b: two}]
    breaking: ['schema field allows less: v1 spec.f: items must differ in ["a"]']
  - name: list said to be atomic
    old: {type: array, items: {type: string}}
    new: {type: array, items: {type: string}, x-kubernetes-list-type: atomic}
    value: [a, a]
  - name: null no longer taken
    old: {type: array, items: {type: string, nullable: true}}
    new: {type: array, items: {type: string}}
    value: [null]
    breaking: ["schema field allows less: v1 spec.f[]: no longer nullable"]
  - name: format widened
    old: {type: integer, format: int32}
    new: {type: integer, format: int64}
    value: 1
  - name: format and choice added
    old: {type: string}
    new: {type: string, format: uri, not: {enum: [a]}}
    undecided: ["schema field may allow less: v1 spec.f: format uri", "schema field may allow less: v1 spec.f: not"]
  - name: fields become a map of strings
    old: {type: object, properties: {a: {type: string}, b: {type: integer}}}
    new: {type: object, additionalProperties: {type: string}}
    value: {b: 1}
    breaking: ["schema field retyped: v1 spec.f.b: integer → string"]
  - name: anything becomes a map of strings
    old: {type: object, x-kubernetes-preserve-unknown-fields: true}
    new: {type: object, additionalProperties: {type: string}}
    value: {b: 1}
    breaking: ["schema field retyped: v1 spec.f.*: any → string"]
  - name: fields become anything
    old: {type: object, properties: {a: {type: array, items: {type: string, nullable: true}}, b: {type: object, nullable: true, properties: {c: {type: string}}}}}
    new: {type: object, x-kubernetes-preserve-unknown-fields: true}
    value: {a: [null], b: {c: d}}
