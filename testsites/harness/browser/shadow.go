package browser

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const renderedText = `root => [...root.children]
	.filter(child => child.checkVisibility() || getComputedStyle(child).display === 'contents')
	.map(child => child.innerText ?? '').join('\n')`

// ShadowText waits for an element with the given tag and returns the rendered text of its shadow
// root, closed or not. The texts of several such elements are joined.
func (tab *Tab) ShadowText(hostTag string) string {
	tab.t.Helper()
	return tab.WaitForShadowText(hostTag, "")
}

// WaitForShadowText is ShadowText, but waits until the text contains want.
func (tab *Tab) WaitForShadowText(hostTag, want string) string {
	tab.t.Helper()
	var text string
	tab.await(fmt.Sprintf("%q in <%s>", want, hostTag), func() error {
		roots, err := tab.shadowRoots(hostTag)
		if err != nil {
			return err
		}
		texts := make([]string, len(roots))
		for i, root := range roots {
			if err := tab.apply(renderedText, root, &texts[i]); err != nil {
				return err
			}
		}
		if text = strings.TrimSpace(strings.Join(texts, "\n")); !strings.Contains(text, want) {
			return fmt.Errorf("it says %q", text)
		}
		return nil
	})
	return text
}

// EvalInShadow waits for an element with the given tag and calls a JavaScript function, such as
// "root => root.activeElement.textContent", with its shadow root. It decodes the value as Eval does.
func (tab *Tab) EvalInShadow(hostTag, function string, out any) {
	tab.t.Helper()
	var roots []string
	tab.await("<"+hostTag+">", func() (err error) {
		roots, err = tab.shadowRoots(hostTag)
		return err
	})
	tab.check("evaluating in <"+hostTag+">", tab.apply(function, roots[0], out))
}

// ClickInShadow waits until the control with an accessible name, in the shadow root of an element
// with the given tag, is enabled and uncovered, and clicks it with the mouse.
func (tab *Tab) ClickInShadow(hostTag, accessibleName string) {
	tab.t.Helper()
	tab.await(fmt.Sprintf("a chance to click %q in <%s>", accessibleName, hostTag), func() error {
		return tab.clickInShadow(hostTag, accessibleName)
	})
}

func (tab *Tab) clickInShadow(hostTag, accessibleName string) error {
	tab.t.Helper()
	controls, err := tab.controlsNamed(accessibleName)
	if err != nil {
		return err
	}
	for _, control := range controls {
		var host string
		if err := tab.apply("control => control.getRootNode().host?.localName", control, &host); err != nil {
			return err
		}
		if host == hostTag {
			return tab.click(control)
		}
	}
	return errors.New("no enabled control has that accessible name")
}

// controlsNamed asks the accessibility tree, so it finds only what a screen reader would. It starts
// from the document, because the host of an open modal dialog is inert and so not in that tree.
func (tab *Tab) controlsNamed(accessibleName string) ([]string, error) {
	document, err := tab.object("document")
	if err != nil {
		return nil, err
	}
	type property struct{ Name string }
	var tree struct {
		Nodes []struct {
			BackendDOMNodeID int
			Ignored          bool
			Role             struct{ Value string }
			Properties       []property
		}
	}
	params := map[string]any{"objectId": document, "accessibleName": accessibleName}
	if err := tab.send("Accessibility.queryAXTree", params, &tree); err != nil {
		return nil, err
	}
	var controls []string
	for _, node := range tree.Nodes {
		if node.Ignored || node.Role.Value == "dialog" || !slices.Contains(node.Properties, property{"focusable"}) {
			continue
		}
		control, err := tab.resolve(node.BackendDOMNodeID)
		if err != nil {
			return nil, err
		}
		controls = append(controls, control)
	}
	return controls, nil
}

// shadowRoots returns handles on at least one root, or an error.
func (tab *Tab) shadowRoots(hostTag string) ([]string, error) {
	var roots []string
	for i := 0; ; i++ {
		host, err := tab.object(fmt.Sprintf("document.querySelectorAll(%s)[%d]", Quote(hostTag), i))
		if errors.Is(err, errNoElement) && len(roots) > 0 {
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		var described struct {
			Node struct{ ShadowRoots []struct{ BackendNodeID int } }
		}
		if err := tab.send("DOM.describeNode", map[string]any{"objectId": host, "pierce": true}, &described); err != nil {
			return nil, err
		}
		for _, root := range described.Node.ShadowRoots {
			object, err := tab.resolve(root.BackendNodeID)
			if err != nil {
				return nil, err
			}
			roots = append(roots, object)
		}
	}
}

func (tab *Tab) resolve(backendNodeID int) (string, error) {
	var resolved struct{ Object struct{ ObjectID string } }
	err := tab.send("DOM.resolveNode", map[string]any{"backendNodeId": backendNodeID}, &resolved)
	return resolved.Object.ObjectID, err
}
