package source

// Handle stores a Set for a public type that embeds it, and adds nothing to that type's API.
type Handle struct{ set *Set }

func (h *Handle) slot() **Set { return &h.set }

// wrapper is a pointer to a type that embeds a Handle.
type wrapper interface {
	comparable
	slot() **Set
}

// Wrap puts set in an empty wrapper, and returns that.
func Wrap[H wrapper](empty H, set *Set) H {
	*empty.slot() = set
	return empty
}

// Unwrap returns the Set in a wrapper. A nil wrapper gives nil.
func Unwrap[H wrapper](h H) *Set {
	var none H
	if h == none {
		return nil
	}
	return *h.slot()
}
