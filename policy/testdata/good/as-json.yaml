{"version": 1, "rules": [{"match": {"path": "/a"}, "verdict": "deny"}]}
