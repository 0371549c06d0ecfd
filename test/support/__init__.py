"""What the tests share: `programs` runs what was built, `clips` makes sources, `media` reads results."""
