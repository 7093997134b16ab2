hide: .notes # one entry needs no list
inspector: off
strict: Yes
rules:
  match: {method: post, path: "**/caf%C3%A9/"}
  verdict: Deny
