package rules

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// followServicePorts binds each number that stands for a port of one of the source's Services.
func (b *binder) followServicePorts() {
	for _, d := range b.Drafts {
		if d.Static {
			continue
		}
		for i, variant := range d.Variants {
			for _, use := range kinds.ServicePortUses(variant) {
				service, name := b.portUsed(use, func(build int) bool { return d.In[build] == i })
				// A field that expose has made a value is the user's to set.
				if service == nil || !hasParent(d.trees[i], use.Path) || d.trees[i].At(use.Path).Is(tree.Bound) {
					continue
				}
				number := b.helpers.Include("portNumber", service.ports, bind.Quote(name), bind.Quote(use.Number))
				bound := tree.NewBound(bind.Inline(number))
				if variant.Tree.At(use.Path) == nil {
					bound = tree.NewBound(bind.Choice{{When: bind.Call("ne", number, bind.Quote(use.Number)), Node: bound}})
				}
				d.trees[i] = d.trees[i].Set(use.Path, bound)
			}
		}
	}
	b.keepConversionPorts()
}

// keepConversionPorts keeps the numbers that CRDs call where those cannot follow: in a crds/ folder, or in the CRD chart.
func (b *binder) keepConversionPorts() {
	for _, crd := range b.CRDs {
		if d := b.find(crd.GroupKind(), crd.Namespace, crd.Name); d != nil && !d.Static {
			continue
		}
		for _, use := range kinds.ServicePortUses(crd) {
			if service, _ := b.portUsed(use, func(int) bool { return true }); service != nil {
				if kept := (bind.Argument{Name: "conversion-" + use.Number, Value: "true"}); !slices.ContainsFunc(service.arguments, func(a bind.Argument) bool { return a.Name == kept.Name }) {
					service.arguments = append(service.arguments, kept)
				}
			}
		}
	}
}

// portUsed returns the Service and the name of the port that use means in some builds. The Service is nil if no value changes that port.
func (b *binder) portUsed(use kinds.ServicePortUse, inBuild func(int) bool) (*Draft, string) {
	service := b.find(kinds.Service, use.Namespace, use.Service)
	if service == nil || service.ports == "" {
		return nil, ""
	}
	for build, variant := range service.In {
		if variant == combination.Absent || !inBuild(build) {
			continue
		}
		for _, port := range service.Variants[variant].Tree.List("spec", "ports") {
			if port.Get("port").Is(tree.Int) && port.Get("port").Text == use.Number && protocolOf(port) == use.Protocol {
				return service, port.Str("name")
			}
		}
	}
	return nil, ""
}

func protocolOf(port *tree.Node) string { return cmp.Or(port.Str("protocol"), "TCP") }

// portFollower collects the container ports that one Service, NetworkPolicy or monitor names by number.
type portFollower struct {
	// values are the containers' ports values, and targets the arguments of the followPorts helpers.
	values, targets []bind.Expr
}

// followContainerPorts lets Services, NetworkPolicies and monitors follow the container ports that they name by number.
func (b *binder) followContainerPorts() {
	index := b.indexPods()
	for _, d := range b.Drafts {
		var f portFollower
		namespace, helper := cmp.Or(d.Namespace, b.Home), "followTargetPorts"
		for _, variant := range d.Variants {
			switch d.GroupKind() {
			case kinds.Service:
				selected := index.selected(namespace, kinds.PodSelector(variant))
				for _, port := range variant.Tree.List("spec", "ports") {
					b.follow(&f, selected, cmp.Or(port.Get("targetPort"), port.Get("port")), protocolOf(port), "")
				}
			case kinds.NetworkPolicy:
				helper = "followPolicyPorts"
				b.followPolicy(&f, variant, func(selector *tree.Node) []*Draft { return index.selected(namespace, selector) })
			case kinds.ServiceMonitor, kinds.PodMonitor:
				helper = "followMonitorPorts"
				b.followMonitor(&f, variant, index)
			}
		}
		if len(f.values) > 0 {
			// It goes first, so that a targetPort in the Service's own values wins.
			step := bind.Call("list", b.helpers.Name(helper), bind.And(bind.Or(f.values...), bind.Call("list", f.targets...)))
			d.steps = slices.Insert(d.steps, 0, step)
		}
	}
}

// followPolicy follows the ports of the policy's own pods on the way in, and of its peers in the same namespace on the way out.
func (b *binder) followPolicy(f *portFollower, policy *object.Object, selected func(*tree.Node) []*Draft) {
	followRule := func(rule, selector *tree.Node, peer string) {
		workloads := selected(selector)
		for _, port := range rule.List("ports") {
			if port.Get("endPort") != nil {
				continue
			}
			// Pods that do not declare the port may still listen on it.
			if declaring := b.follow(f, workloads, port.Get("port"), protocolOf(port), peer); declaring > 0 &&
				(declaring < len(workloads) || len(kinds.SelectorKeys(selector)) == 0) {
				f.add(bind.Call("list", "dict", `""`, bind.Quote(port.Get("port").Text), bind.Quote(protocolOf(port)), bind.Quote(peer)))
			}
		}
	}
	for _, rule := range policy.Tree.List("spec", "ingress") {
		followRule(rule, kinds.PodSelector(policy), "")
	}
	for _, rule := range policy.Tree.List("spec", "egress") {
		for _, peer := range rule.List("to") {
			if selector := peer.Get("podSelector"); selector != nil && peer.Get("namespaceSelector") == nil {
				followRule(rule, selector, peer.JSON())
			}
		}
	}
}

// follow adds the containers of workloads that declare a port's number, and returns how many workloads do.
func (b *binder) follow(f *portFollower, workloads []*Draft, number *tree.Node, protocol, peer string) int {
	if !number.Is(tree.Int) {
		return 0
	}
	declaring := map[*Draft]bool{}
	for _, w := range workloads {
		for _, variant := range w.Variants {
			spec := variant.Tree.At(w.Workload.PodSpec())
			for _, container := range slices.Concat(spec.List("containers"), spec.List("initContainers")) {
				key := w.key.Child("containers", container.Str("name"), "ports")
				for _, port := range container.List("ports") {
					if !tree.Equal(port.Get("containerPort"), number) || protocolOf(port) != protocol || b.Registry.Default(key) == nil {
						continue
					}
					declaring[w] = true
					if !slices.Contains(f.values, bind.Value(key)) {
						f.values = append(f.values, bind.Value(key))
					}
					f.add(bind.And(w.isRendered(), bind.Call("list",
						bind.Value(key), bind.Quote(port.Str("name")), bind.Quote(number.Text), bind.Quote(protocol), bind.Quote(peer))))
				}
			}
		}
	}
	return len(declaring)
}

func (f *portFollower) add(target bind.Expr) {
	if !slices.Contains(f.targets, target) {
		f.targets = append(f.targets, target)
	}
}
