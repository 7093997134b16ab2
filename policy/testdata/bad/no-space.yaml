version:1
