package browser

import (
	"encoding/json"
	"fmt"
)

// WebDriver names the keys that type no character by these code points.
const (
	keyTab    = "\uE004"
	keyEnter  = "\uE006"
	keyEscape = "\uE00C"
	keyEnd    = "\uE010"
	keyLeft   = "\uE012"
	keyRight  = "\uE014"
)

// press presses and releases each key in turn. A key is a character or one of the constants.
func (p page) press(keys ...string) {
	p.Helper()
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	p.perform("key", actions...)
}

// write gives an element the focus and types text after what it already holds.
func (p page) write(selector, text string) {
	p.Helper()
	p.wantExactly(fmt.Sprintf(`(element => {
		element.focus();
		if (element.selectionStart != null) element.selectionStart = element.value.length;
		return element === document.activeElement;
	})(document.querySelector(%s))`, quote(selector)), "true")
	var keys []string
	for _, character := range text {
		keys = append(keys, string(character))
	}
	p.press(keys...)
}

// choose picks the option with some value in the select that has an id.
func (p page) choose(id, value string) {
	p.Helper()
	p.value(fmt.Sprintf(`((select, value) => {
		select.value = value;
		if (select.value !== value) throw new Error("no option has this value");
		for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, {bubbles: true}));
	})(document.getElementById(%s), %s)`, quote(id), quote(value)))
}

// click clicks the visible middle of the first element that matches selector. It waits
// for the element, and scrolls to it only if it is out of view or covered by another.
func (p page) click(selector string) {
	p.Helper()
	x, y := p.locate(selector, true)
	p.perform("pointer",
		object{"type": "pointerMove", "x": x, "y": y},
		object{"type": "pointerDown", "button": 0},
		object{"type": "pointerUp", "button": 0})
}

// wheel turns the mouse wheel by deltaY pixels over the visible middle of an element.
// As for a user, the events go to whatever lies on top at that point.
func (p page) wheel(selector string, deltaY int) {
	p.Helper()
	x, y := p.locate(selector, false)
	p.perform("wheel", object{"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": deltaY})
}

// perform sends actions from one kind of input device.
func (p page) perform(device string, actions ...object) {
	p.Helper()
	if len(actions) > 0 {
		p.call("input.performActions", object{"context": p.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
	}
}

// locateScript finds the middle of what the viewport and any scrolling ancestors leave
// visible of an element. It tries each of the element's boxes, because the middle of a
// link that wraps over two lines may belong to neither line.
const locateScript = `(async (selector, mustBeOnTop) => {
	const element = document.querySelector(selector);
	if (!element) throw new Error("no element matches");
	const middle = async () => {
		const view = await new Promise(resolve => new IntersectionObserver(([entry], observer) => {
			observer.disconnect();
			resolve(entry.intersectionRect);
		}).observe(element));
		for (const box of element.getClientRects()) {
			const left = Math.max(box.left, view.left), right = Math.min(box.right, view.right);
			const top = Math.max(box.top, view.top), bottom = Math.min(box.bottom, view.bottom);
			if (left >= right || top >= bottom) continue;
			const point = [Math.floor((left + right) / 2), Math.floor((top + bottom) / 2)];
			if (!mustBeOnTop || element.contains(document.elementFromPoint(...point))) return point;
		}
	};
	let point = await middle();
	if (!point) {
		element.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
		point = await middle();
	}
	if (!point) throw new Error("the element is hidden, or another covers it");
	return point;
})`

// locate waits for an element to be in view, and returns a point on it in the viewport.
func (p page) locate(selector string, mustBeOnTop bool) (x, y int) {
	p.Helper()
	err := eventually(func() error {
		point, err := p.evaluate(fmt.Sprintf("%s(%s, %t)", locateScript, quote(selector), mustBeOnTop))
		if err == nil {
			_, err = fmt.Sscanf(point, "%d,%d", &x, &y)
		}
		return err
	})
	if err != nil {
		p.Fatalf("pointing at %s: %v", selector, err)
	}
	return x, y
}

// quote returns text as a JavaScript string literal.
func quote(text string) string {
	literal, _ := json.Marshal(text) // Every string can be encoded.
	return string(literal)
}
