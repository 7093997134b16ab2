secrets:
  patterns: ["ID-\d+"]
