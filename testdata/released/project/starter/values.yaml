banner:
  # The text above every page.
  text: Welcome
  # color: blue
