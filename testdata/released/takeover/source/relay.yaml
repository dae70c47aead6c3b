queue:
  size: 100
  retries: 3
