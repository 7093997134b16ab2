rules:
	- verdict: deny
