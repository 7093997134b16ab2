package synth

// reportInput reports a click, a key or a fill, with what only the pointer and the keyboard bring about.
func reportInput(c *call, r reporter) (next, error) {
	outcome := c.in.Outcome
	switch {
	case outcome.Cover != 0:
		return nil, coveredFailure(c)
	case outcome.Submits && outcome.Navigation == "":
		return submitByEnter(c)
	}
	done := r.action()
	if c.plan.Tool == pressKeyName && outcome.Navigation == "" {
		done.result = done.result.Maybe("focus", describeFocus(c))
	}
	return done, nil
}
